"""All the edges and some non-edges as one batch, for `models.LinkModel`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf

from hypkeras.basics.checks import check_count, check_memory
from hypkeras.basics.threads import kernel
from hypkeras.data.stream import epoch_generators, ids, sharded
from hypkeras.graphs.graph import Graph
from hypkeras.neighbours.rivals import contains, find_rivals

# A node's pairs weigh its degree to this power, so that hubs do not outvote everyone else.
_DEGREE_POWER = -0.3
# Strangers are drawn by degree to this power. Drawn evenly, they would be told from edges by
# popularity alone, and leave the directions little to learn.
_STRANGER_POWER = 0.5
_BYTES_PER_PAIR = 64  # the batch, and the copies that are made on its way to the model
_STRANGER_WEIGHT = 30.0  # they stand for many more, and keep linked nodes drawing closer


def node_pairs(
    graph: Graph,
    model: Any = None,
    rivals: int = 24,
    strangers: int = 0,
    steps: int = 10,
    seed: int | None = None,
    fixed: bool = False,
    first_epoch: int = 0,
) -> tf.data.Dataset:
    """An epoch that repeats one batch `(pairs, labels, weights)`, drawn afresh for each epoch.

    `pairs` is `(count, 2)`: every edge, whatever its direction, with `labels` `(count, 1)` of 1,
    and non-edges with 0. `weights` is `(count,)`, and follows the edges' own.

    Args:
        graph: Its edges are the true pairs.
        model: The graph model that is being trained, in whose points `rivals` are found.
        rivals: How many of each node's nearest non-neighbours to take. These make a map that is
            faithful to the graph as it is.
        strangers: How many to draw for each node at random. These leave room for unseen edges.
        steps: The number of batches in an epoch.
        seed, fixed, first_epoch: As in `data.walks`.
    """
    check_count("steps", steps)
    if check_count("rivals", rivals, least=0) and model is None:
        raise ValueError("`rivals` are found in a model's points. Give `model`, or `rivals=0`.")
    if not rivals + check_count("strangers", strangers, least=0):
        raise ValueError("Training needs some non-edges: `rivals` or `strangers`.")
    count = graph.edge_count + (rivals + strangers) * len(graph.nodes)
    check_memory(_BYTES_PER_PAIR * count, f"a batch of {count:,} pairs")
    links = graph.links()
    degree = np.diff(links.indptr)
    node_weight = (np.maximum(degree, 1) ** _DEGREE_POWER).astype(np.float32)
    edges = sp.triu(links, format="coo")
    edge_pairs = np.column_stack(edges.coords).astype(np.int32)
    edge_weights = edges.data * node_weight[edge_pairs].sum(axis=1)
    generators = epoch_generators(seed, first_epoch, fixed)

    def batch() -> Iterator[tuple[np.ndarray, ...]]:
        random = next(generators)
        parts = [(edge_pairs, edge_weights)]
        if strangers:
            drawn = _listed(_strangers(links, strangers, random))
            popularity = (degree[drawn[:, 0]] / degree.mean()) ** _STRANGER_POWER
            parts.append((drawn, _STRANGER_WEIGHT * popularity * node_weight[drawn].mean(axis=1)))
        if rivals:
            features = model.space.pair_features(model.embedding.table.numpy()).numpy()
            nearest = _listed(find_rivals(features, links, rivals, random))
            parts.append((nearest, node_weight[nearest[:, 0]]))
        pairs, weights = map(np.concatenate, zip(*parts, strict=True))
        labels = np.arange(len(pairs))[:, None] < len(edge_pairs)
        yield pairs, labels.astype(np.float32), weights.astype(np.float32, copy=False)

    signature = ids(None, 2), tf.TensorSpec([None, 1]), tf.TensorSpec([None])
    dataset = tf.data.Dataset.from_generator(batch, output_signature=signature)
    repeated = dataset.flat_map(lambda *one: tf.data.Dataset.from_tensors(one).repeat(steps))
    return sharded(repeated, batches=steps)


def _strangers(links: sp.csr_array, count: int, random: np.random.Generator) -> np.ndarray:
    """`(nodes, count)` rows at random, with -1 for any that is the node itself or a neighbour."""
    size = links.shape[0]
    chances = np.diff(links.indptr) ** _STRANGER_POWER
    draws = random.multinomial(size * count, chances / chances.sum())
    drawn = np.repeat(np.arange(size, dtype=np.int32), draws)
    others = random.permutation(drawn).reshape(size, count)
    _drop_neighbours(links.indptr, links.indices, others)
    return others


@kernel
def _drop_neighbours(first: np.ndarray, heads: np.ndarray, others: np.ndarray) -> None:
    for node in range(len(others)):
        neighbours = heads[first[node] : first[node + 1]]
        for place, other in enumerate(others[node]):
            if other == node or contains(neighbours, other):
                others[node, place] = -1


def _listed(others: np.ndarray) -> np.ndarray:
    is_present = others >= 0
    nodes = np.repeat(np.arange(len(others), dtype=np.int32), is_present.sum(axis=1))
    return np.column_stack([nodes, others[is_present]])
