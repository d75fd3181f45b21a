"""Whole random walks, for `models.WalkModel`."""

import math
from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_count, check_positive
from hypkeras.data.stream import ids, shuffled, stream
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.walker import Walker

_STEPS_AT_ONCE = 1 << 19


def walks(
    graph: Graph,
    length: int = 32,
    walks_per_node: float = 1.0,
    batch_size: int = 64,
    p: float = 1.0,
    q: float = 1.0,
    seed: int | None = None,
    fixed: bool = False,
    first_epoch: int = 0,
    starts: np.ndarray | None = None,
) -> tf.data.Dataset:
    """Batches `(walks, stretches)`, both `(batch_size, length)`, that follow weights and arcs.

    A walk that meets a sink goes on from a random node, and `stretches` counts those restarts.

    Args:
        graph: The graph to walk on.
        length: The number of nodes in a walk.
        walks_per_node: Walks from each start in an epoch, rounded up to whole batches.
        batch_size: The number of walks in a batch.
        p: node2vec's return parameter; above 1, walks seldom step straight back.
        q: node2vec's in-out parameter; above 1, walks stay close to where they were.
        seed: The same seed gives the same epochs.
        fixed: Repeat the same walks each epoch, as validation data should.
        first_epoch: The number of the first pass, for continuing a seeded run.
        starts: The rows that walks begin at; by default all that have an arc to follow.
    """
    check_count("length", length, least=2)
    check_count("batch_size", batch_size, least=2)  # negatives come from another walk
    walker = Walker(graph.adjacency, p, q)
    origins = walker.starts if starts is None else np.asarray(starts)
    count = check_positive("walks_per_node", walks_per_node) * len(origins)
    batches = math.ceil(round(count / batch_size, 6))

    def chunks(random: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
        for some in shuffled(origins, batches, batch_size, _STEPS_AT_ONCE // length, random):
            drawn = walker.walk(some, length, random)
            yield tuple(part.reshape(-1, batch_size, length) for part in drawn)

    batch = ids(batch_size, length), ids(batch_size, length)
    return stream(chunks, batch, batches, seed, first_epoch, fixed)
