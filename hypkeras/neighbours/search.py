"""Each row's nearest neighbours, by whichever search suits the data and the metric."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.neighbors import NearestNeighbors

from hypkeras.basics.threads import pieces, run_all, single_threaded_blas
from hypkeras.neighbours.blocks import Euclidean, Hyperbolic, Manhattan, Metric
from hypkeras.neighbours.cells import search
from hypkeras.neighbours.distance import FAST_METRICS, Distance
from hypkeras.neighbours.selection import smallest

_MOST_DENSIFIED = 1 << 28


@dataclass
class Neighbours:
    """Point `i` here is row `order[i]` of the data, and `rows` numbers points the same way.

    Each row of `distances` is in no particular order, and may be scaled by one common factor.
    """

    order: np.ndarray
    rows: np.ndarray
    distances: np.ndarray


def is_searched_densely(data: Any, distance: Distance) -> bool:
    """A dense search wins unless sparse data is very wide."""
    narrow = not sp.issparse(data) or (
        data.shape[1] <= 2048 and np.prod(data.shape) <= _MOST_DENSIFIED
    )
    return distance.metric in FAST_METRICS and (
        narrow or distance.metric in ("poincare", "tangent")
    )


def find_neighbours(
    data: Any, k: int, distance: Distance, seed: int | None = 0, threads: int | None = None
) -> Neighbours:
    """A row is never its own neighbour. The search is approximate for many dense rows."""
    order = np.arange(data.shape[0])
    if distance.metric == "precomputed":
        if data.shape[0] != data.shape[1]:
            raise ValueError(f"Precomputed distances must be square. Received shape {data.shape}.")
        return Neighbours(order, *from_distances(data, k, skip_diagonal=True))
    if not is_searched_densely(data, distance):
        return Neighbours(order, *general_search(data, None, k, distance, threads))
    metric = _metric(distance)
    with single_threaded_blas():
        found = search(distance.coordinates(data), k, metric, np.random.default_rng(seed), threads)
    order, rows, lengths = found
    return Neighbours(order, rows, lengths**2 / 2 if distance.metric == "cosine" else lengths)


def nearest_among(
    data: np.ndarray, queries: np.ndarray, k: int, distance: Distance, threads: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The exact `k` nearest rows of dense `data` to each query, and their distances."""
    data, queries = np.split(distance.coordinates(np.vstack([data, queries])), [len(data)])
    metric = _metric(distance)

    def block(some: slice) -> tuple[np.ndarray, np.ndarray]:
        rows, lengths = metric.nearest(queries[some], data, min(k + 5, len(data)))
        if isinstance(metric, Euclidean):  # the product's rounding depends on the other queries
            lengths = np.linalg.norm(data[rows].astype(float) - queries[some, None], axis=2)
        best = np.lexsort((rows, lengths))[:, :k]
        return np.take_along_axis(rows, best, 1), np.take_along_axis(lengths, best, 1)

    blocks = pieces(len(queries), int(np.clip((1 << 24) // len(data), 32, 512)))
    with single_threaded_blas():
        found = run_all([partial(block, some) for some in blocks], threads)
    rows, lengths = map(np.vstack, zip(*found, strict=True))
    return rows, lengths**2 / 2 if distance.metric == "cosine" else lengths


def _metric(distance: Distance) -> Metric:
    if distance.metric in ("poincare", "tangent"):
        return Hyperbolic()
    return Manhattan() if distance.metric == "manhattan" else Euclidean()


def general_search(
    data: Any, queries: Any, k: int, distance: Distance, threads: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Exact, for any metric of scikit-learn's."""
    parameters = dict(distance.parameters)
    power = parameters.pop("p", 2)
    index = NearestNeighbors(
        n_neighbors=k, metric=distance.metric, p=power, metric_params=parameters, n_jobs=threads
    )
    lengths, rows = index.fit(data).kneighbors(queries)
    return rows, lengths


def from_distances(matrix: Any, k: int, skip_diagonal: bool) -> tuple[np.ndarray, np.ndarray]:
    """Row `i` gives the distances from point `i`. A sparse matrix gives those that are known."""
    if not sp.issparse(matrix):
        parts = []
        for some in pieces(len(matrix), 1 + (1 << 22) // matrix.shape[1]):
            block = np.array(matrix[some], float, order="C")
            if skip_diagonal:
                np.fill_diagonal(block[:, some], np.inf)
            parts.append(smallest(block, k))
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])
    entries = sp.coo_array(matrix)
    kept = np.flatnonzero((entries.row != entries.col) | (not skip_diagonal))
    kept = kept[np.lexsort((entries.data[kept], entries.row[kept]))]
    counts = np.bincount(entries.row[kept], minlength=matrix.shape[0])
    if counts.min() == 0:
        raise ValueError(f"Row {counts.argmin()} of the neighbour graph has no neighbour.")
    places = np.arange(min(k, counts.max()))
    at = kept[(np.cumsum(counts) - counts)[:, None] + np.minimum(places, counts[:, None] - 1)]
    return entries.col[at], np.where(places < counts[:, None], entries.data[at], np.inf)
