"""How well distances alone give the graph back: neighbours, path lengths and routes.

`points` are `(nodes, 1 + dim)`, as in `embedding.points`. Large graphs are sampled.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf
from scipy.sparse.csgraph import connected_components, dijkstra

from hypkeras.basics.threads import pieces
from hypkeras.geometry import Geometry, distance, product_factors, separation

_NUMBERS_AT_ONCE = 1 << 23


def reconstruction(
    points: np.ndarray,
    adjacency: sp.csr_array,
    geometry: Geometry = "hyperbolic",
    sample: int = 2000,
    known: sp.csr_array | None = None,
) -> dict[str, float]:
    """Mean rank and mean average precision of each node's neighbours among its non-neighbours.

    Ties count against the embedding. The entries of `known` count as neither.
    """
    rows = np.random.RandomState(0).permutation(np.flatnonzero(np.diff(adjacency.indptr)))[:sample]
    left, right = (factor.numpy() for factor in product_factors(points, geometry))
    ranks, precisions = [], []
    for some in pieces(len(rows), 1 + _NUMBERS_AT_ONCE // len(points)):
        # The product is only trusted to say which nodes are too far to matter.
        lower = left[rows[some]].copy()
        lower[:, : 1 - points.shape[1]] *= 1 - 1e-12
        for row, bounds in zip(rows[some], lower @ right.T, strict=True):
            linked = _neighbours(adjacency, row)
            targets = np.sort(_separation(points[row], points[linked], geometry))
            bounds[linked] = bounds[row] = np.inf
            if known is not None:
                bounds[_neighbours(known, row)] = np.inf
            rivals = _separation(points[row], points[bounds <= 1 + targets[-1]], geometry)
            ahead = np.sort(rivals).searchsorted(targets, side="right")
            ranks.append(ahead + 1)
            precisions.append(np.mean(1 / (1 + ahead / np.arange(1, len(targets) + 1))))
    return {"mean_rank": float(np.concatenate(ranks).mean()), "map": float(np.mean(precisions))}


def distortion(
    points: np.ndarray, links: sp.csr_array, geometry: Geometry = "hyperbolic", sources: int = 50
) -> float:
    """The mean of `|scale * distance / hops - 1|` over connected pairs, at the best scale."""
    random, ratios = np.random.default_rng(0), []
    for source in random.permutation(np.flatnonzero(np.diff(links.indptr)))[:sources]:
        hops = dijkstra(links, indices=source, unweighted=True)
        others = random.permutation(np.flatnonzero(np.isfinite(hops) & (hops > 0)))[:20_000]
        ratios.append(distance(points[source], points[others], geometry).numpy() / hops[others])
    ratio = np.sort(np.concatenate(ratios))
    best = ratio[np.cumsum(ratio).searchsorted(ratio.sum() / 2)]  # the weighted median
    return float(abs(ratio / (best or 1) - 1).mean())


def greedy_routing(
    points: np.ndarray, links: sp.csr_array, geometry: Geometry = "hyperbolic", pairs: int = 2000
) -> float:
    """The share of messages in the largest component that arrive, if each hop goes to the
    neighbour nearest the target and a message that comes back to a node is lost."""
    component = connected_components(links, directed=False)[1]
    nodes = np.flatnonzero(component == np.bincount(component).argmax())
    random, arrived = np.random.default_rng(0), 0
    for _ in range(pairs):
        at, target = random.choice(nodes, 2, replace=False)
        visited = {target}
        while at not in visited:
            visited.add(at)
            options = _neighbours(links, at)
            if len(options) > 1:
                options = options[[_separation(points[target], points[options], geometry).argmin()]]
            at = options[0]
        arrived += int(at == target)
    return arrived / pairs


def _neighbours(adjacency: sp.csr_array, row: int) -> np.ndarray:
    return adjacency.indices[adjacency.indptr[row] : adjacency.indptr[row + 1]]


@cache
def _traced(width: int, geometry: Geometry) -> Any:
    shapes = [tf.TensorSpec([width], tf.float64), tf.TensorSpec([None, width], tf.float64)]
    return tf.function(lambda a, b: separation(a, b, geometry), shapes, autograph=False)


def _separation(point: np.ndarray, others: np.ndarray, geometry: Geometry) -> np.ndarray:
    return _traced(len(point), geometry)(point, others).numpy()
