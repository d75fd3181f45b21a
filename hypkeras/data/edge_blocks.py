"""Edges and non-edges in dense blocks, for `models.EdgeModel`."""

import math
from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_count, check_positive
from hypkeras.data.stream import ids, shuffled, stream
from hypkeras.graphs.blocks import fill_blocks
from hypkeras.graphs.graph import Graph

_PAIRS_AT_ONCE = 1 << 21


def edge_blocks(
    graph: Graph,
    anchors: int = 32,
    candidates: int = 128,
    batch_size: int = 8,
    visits: float = 1.0,
    order: np.ndarray | None = None,
    seed: int | None = None,
    fixed: bool = False,
    first_epoch: int = 0,
) -> tf.data.Dataset:
    """Batches `((anchors, candidates), labels)` of `batch_size` blocks.

    A block's candidates are neighbours of its anchors, and then other nodes. Its labels,
    `(anchors, candidates)`, hold each pair's edge weight, 0 where there is no edge, and -1 where
    the pair is to be passed over. So a true edge is never taken for a negative.

    Args:
        graph: Its edges are the true pairs.
        anchors: The number of nodes in a block whose neighbours are ranked.
        candidates: The number of nodes that they rank, at least twice as many.
        batch_size: The number of blocks in a batch.
        visits: Anchors in an epoch, for each node that has an edge to follow.
        order: All the rows, with similar nodes side by side. Blocks are then drawn from short
            stretches of it, so that anchors share neighbours and negatives are hard ones.
            Without it anchors are drawn by degree and negatives evenly, which predicts unseen
            edges better.
        seed: The same seed gives the same epochs.
        fixed: Repeat the same blocks each epoch, as validation data should.
        first_epoch: The number of the first pass, for continuing a seeded run.
    """
    check_count("candidates", candidates, least=2 * check_count("anchors", anchors))
    adjacency, count = graph.adjacency, len(graph.nodes)
    has_edges = np.diff(adjacency.indptr) > 0
    blocks = check_positive("visits", visits) * has_edges.sum() / anchors
    batches = math.ceil(round(blocks / check_count("batch_size", batch_size), 6))
    weights = np.maximum(adjacency.data / adjacency.data.mean(), 1e-12).astype(np.float32)
    first, heads = adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.int32, copy=False)
    starts = np.flatnonzero(has_edges) if order is None else order[has_edges[order]]
    linked_nodes = np.flatnonzero(graph.degree)
    places = None if order is None else np.argsort(order)

    def draw(some: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Anchors, and the nodes to fill their blocks with."""
        shape = len(some) // anchors, 3 * candidates // 2
        if order is None or places is None:
            arcs = random.integers(len(heads), size=(shape[0], anchors))
            return first.searchsorted(arcs, "right") - 1, random.choice(linked_nodes, shape)
        own = starts[(some[::anchors, None] + np.arange(anchors)) % len(starts)]
        # Every scale of distance along the order is equally likely.
        offsets = (anchors / 4) * (2 * count / anchors) ** random.random(shape)
        offsets *= random.choice([-1, 1], shape)
        others = order[(places[own[:, anchors // 2, None]] + offsets.astype(int)) % count]
        # Hubs intrude on most rankings, and stepping along an edge finds them.
        degree = first[others + 1] - first[others]
        arcs = first[others] + (random.random(shape) * degree).astype(int)
        stepped = (degree > 0) & (random.random(shape) < 0.3)
        others[stepped] = heads[arcs[stepped]]
        others[:, : 2 * anchors : 2] = own
        return own, others

    def chunks(random: np.random.Generator) -> Iterator[tuple]:
        slots, rows = np.full(count, -1, np.int32), np.arange(len(starts))
        size = batch_size * anchors
        for some in shuffled(rows, batches, size, _PAIRS_AT_ONCE // candidates, random):
            own, others = draw(some, random)
            chosen = np.zeros((len(own), candidates), np.int32)
            labels = np.zeros((*own.shape, candidates), np.float32)
            draws, linked = random.integers(1 << 30, size=own.shape), candidates // 2
            fill_blocks(first, heads, weights, own, draws, others, linked, slots, chosen, labels)
            parts = own.astype(np.int32), chosen, labels
            batched = [part.reshape(-1, batch_size, *part.shape[1:]) for part in parts]
            yield (batched[0], batched[1]), batched[2]

    labels = tf.TensorSpec((batch_size, anchors, candidates), tf.float32)
    batch = (ids(batch_size, anchors), ids(batch_size, candidates)), labels
    return stream(chunks, batch, batches, seed, first_epoch, fixed)
