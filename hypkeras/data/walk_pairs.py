"""Pairs of nodes that meet on walks, with negatives, for `models.PolarSkipGram`."""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_count
from hypkeras.data.stream import ids, stream
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.walker import Walker

_WALKS_AT_ONCE = 1 << 12
_NEGATIVE_POWER = 0.75  # word2vec's, which the paper keeps


def draw_walks(
    walker: Walker, length: int, walks_per_node: int, seed: int | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The `(walks, stretches)` behind `walk_pairs` of the same seed, a few thousand at a time."""
    random = np.random.default_rng(seed)
    starts = random.permutation(np.tile(walker.starts, walks_per_node))
    for first in range(0, len(starts), _WALKS_AT_ONCE):
        yield walker.walk(starts[first : first + _WALKS_AT_ONCE], length, random)


def walk_pairs(
    graph: Graph,
    length: int = 10,
    walks_per_node: int = 1,
    window: int = 5,
    negatives: int = 5,
    batch_size: int = 4,
    p: float = 1.0,
    q: float = 1.0,
    seed: int | None = None,
    fixed: bool = True,
    first_epoch: int = 0,
) -> tf.data.Dataset:
    """Batches `((inputs, candidates), labels)`; the defaults are the paper's protocol.

    `inputs` is `(batch_size,)`. `candidates` is `(batch_size, 1 + negatives)`: the true
    context, labelled 1, then negatives drawn by frequency to the power 0.75, labelled 0.
    A node is never its own context.

    Args:
        graph, length, walks_per_node, p, q, seed, first_epoch: As in `data.walks`.
        window: How many steps apart a pair may be.
        negatives: How many to draw for each pair.
        batch_size: The number of pairs in a batch.
        fixed: Use the same walks each epoch. Their order and the negatives change regardless.
    """
    check_count("length", length, least=2)
    sizes = {"walks_per_node": walks_per_node, "window": window, "negatives": negatives}
    for name, size in {**sizes, "batch_size": batch_size}.items():
        check_count(name, size)
    walker = Walker(graph.adjacency, p, q)
    seed = int(np.random.default_rng().integers(2**63)) if seed is None else seed
    # Fixed walks are drawn again from their seed, so they need not be held in memory.
    counts, total = np.zeros(len(graph.nodes)), 0
    for nodes, stretches in draw_walks(walker, length, walks_per_node, seed):
        np.add.at(counts, nodes, 1)
        total += len(_pairs(nodes, stretches, window))
    marks = np.cumsum(counts**_NEGATIVE_POWER)
    batches = -(-total // batch_size)
    labels = np.eye(1, 1 + negatives, dtype=np.float32)

    def chunks(random: np.random.Generator) -> Iterator[tuple]:
        left, waiting = batches, np.empty((0, 2), np.int32)
        while left:  # the last batch is filled from the next round of walks
            walk_seed = seed if fixed else int(random.integers(2**63))
            for drawn in draw_walks(walker, length, walks_per_node, walk_seed):
                waiting = np.concatenate([waiting, random.permutation(_pairs(*drawn, window))])
                count = min(left, len(waiting) // batch_size)
                ready, waiting = np.split(waiting, [count * batch_size])
                pairs = ready.reshape(count, batch_size, 2)
                draws = random.random((count, batch_size, negatives)) * marks[-1]
                candidates = np.dstack([pairs[..., 1:], marks.searchsorted(draws, "right")])
                yield (pairs[..., 0], candidates), np.broadcast_to(labels, candidates.shape)
                if not (left := left - count):
                    return

    shape = batch_size, 1 + negatives
    batch = (ids(batch_size), ids(*shape)), tf.TensorSpec(shape, tf.float32)
    return stream(chunks, batch, batches, seed, first_epoch)


def _pairs(nodes: np.ndarray, stretches: np.ndarray, window: int) -> np.ndarray:
    steps = np.arange(nodes.shape[1])
    first, second = np.nonzero(abs(steps[:, None] - steps) <= window)
    kept = (nodes[:, first] != nodes[:, second]) & (stretches[:, first] == stretches[:, second])
    return np.column_stack([nodes[:, first][kept], nodes[:, second][kept]])
