"""The metric whose rows are distances already: all of them, or a sparse neighbour graph."""

from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf

from hypkeras.basics.threads import pieces
from hypkeras.neighbours.blocks import Nearest
from hypkeras.neighbours.metric import Comparison, Metric, Neighbours
from hypkeras.neighbours.selection import smallest

_DISTANCES_AT_ONCE = 1 << 22
_FEATURE_COLUMNS = 500  # the distances to this many rows serve well as coordinates


class Precomputed(Metric):
    takes_distances = True
    is_served = True

    def check(self, data: Any) -> None:
        super().check(data)
        if data.min() < 0:
            raise ValueError(f"Negative values in data cannot be distances. Found {data.min()}.")

    def knows_far_distances(self, data: Any) -> bool:
        return not sp.issparse(data)

    def neighbours(self, data: Any, k: int, seed: int | None, threads: int | None) -> Neighbours:
        if data.shape[0] != data.shape[1]:
            raise ValueError(f"Precomputed distances must be square. Received shape {data.shape}.")
        return Neighbours(np.arange(data.shape[0]), *_nearest(data, k, skip_diagonal=True))

    def nearest_among(self, data: Any, queries: Any, k: int, threads: int | None) -> Nearest:
        return _nearest(queries, k, skip_diagonal=False)

    def comparison(self, data: Any) -> Comparison:
        if not self.knows_far_distances(data):
            raise ValueError("This needs far distances too, which a neighbour graph lacks.")
        return lambda rows, others: data[rows][:, others].astype(float)

    def features(self, data: Any, random: np.random.Generator) -> Any:
        if not self.knows_far_distances(data):
            raise ValueError("A neighbour graph has no principal components.")
        return data[:, random.permutation(len(data))[:_FEATURE_COLUMNS]]

    def rows_to_keep(self, data: Any) -> np.ndarray:
        return np.empty((data.shape[0], 0))

    def served_rows(self, kept: np.ndarray) -> tf.TensorSpec:
        return tf.TensorSpec([None, len(kept)], tf.float32)

    def served_search(self, kept: np.ndarray) -> tf.Module:
        return _ServedSelection()


class Affinity(Precomputed):
    """Rows of weights, such as scanpy's connectivities."""

    takes_affinities = True
    is_served = False

    def knows_far_distances(self, data: Any) -> bool:
        return False

    def nearest_among(self, data: Any, queries: Any, k: int, threads: int | None) -> Nearest:
        entries = sp.coo_array(queries, copy=True)
        entries.eliminate_zeros()
        # As under a Gaussian. No distance is 0, which would mean a repeat of a mapped row.
        entries.data = np.sqrt(1 - np.log(entries.data / entries.data.max()))
        return _nearest_known(entries, k, skip_diagonal=False)

    def rows_to_keep(self, data: Any) -> None:  # type: ignore[override]
        return None


def are_affinities(matrix: Any) -> bool:
    """Whether a sparse graph gives its larger values to the pairs with more shared neighbours."""
    if not sp.issparse(matrix) or matrix.shape[0] != matrix.shape[1] or not matrix.nnz:
        return False
    if matrix.max() > 1 + 1e-6 or abs(matrix - matrix.T).max() > 1e-6:
        return False
    links = sp.csr_array(matrix != 0, dtype=np.float32)
    some = slice(None, None, matrix.shape[0] // _FEATURE_COLUMNS + 1)
    entries = sp.coo_array(matrix[some])
    entries.eliminate_zeros()
    if np.allclose(matrix[some].max(axis=1).toarray(), 1):  # as UMAP scales them
        return True
    shared = (links[some] @ links)[entries.coords] / links.sum(axis=1)[entries.col]
    means = np.bincount(entries.row, entries.data) / np.maximum(np.bincount(entries.row), 1)
    return bool(
        np.ptp(shared) and np.corrcoef(entries.data - means[entries.row], shared)[0, 1] > 0.1
    )


class _ServedSelection(tf.Module):
    def __call__(self, rows: tf.Tensor, k: int) -> tuple[tf.Tensor, tf.Tensor]:
        best = tf.math.top_k(-rows, k)
        return best.indices, -best.values


def _nearest(distances: Any, k: int, skip_diagonal: bool) -> Nearest:
    if sp.issparse(distances):
        return _nearest_known(sp.coo_array(distances), k, skip_diagonal)
    parts = []
    for some in pieces(len(distances), 1 + _DISTANCES_AT_ONCE // distances.shape[1]):
        block = np.array(distances[some], float, order="C")
        if skip_diagonal:
            np.fill_diagonal(block[:, some], np.inf)
        parts.append(smallest(block, k))
    rows, lengths = map(np.vstack, zip(*parts, strict=True))
    return rows, lengths


def _nearest_known(entries: sp.coo_array, k: int, skip_diagonal: bool) -> Nearest:
    """A row with fewer than `k` entries repeats its last, at an infinite distance."""
    kept = np.flatnonzero((entries.row != entries.col) | (not skip_diagonal))
    kept = kept[np.lexsort((entries.data[kept], entries.row[kept]))]
    counts = np.bincount(entries.row[kept], minlength=entries.shape[0])[:, None]
    if counts.min() == 0:
        raise ValueError(f"Row {counts.argmin()} of the neighbour graph has no neighbour.")
    places = np.arange(min(k, int(counts.max())))
    firsts = np.cumsum(counts, axis=0) - counts
    chosen = kept[firsts + np.minimum(places, counts - 1)]
    return entries.col[chosen], np.where(places < counts, entries.data[chosen], np.inf)
