"""The probabilities `P` that a map should reproduce."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf
from scipy.sparse.csgraph import reverse_cuthill_mckee

from hypkeras.affinities.calibration import calibrate
from hypkeras.affinities.own_column import AffinityMatrix
from hypkeras.affinities.symmetry import plus_transpose
from hypkeras.basics.checks import check_memory, check_positive
from hypkeras.basics.threads import pieces, run_all
from hypkeras.neighbours.distance import as_metric
from hypkeras.neighbours.metric import Neighbours
from hypkeras.neighbours.selection import smallest

MOST_ROWS = 20_000_000
_BYTES_PER_NEIGHBOUR = 24  # a column and a value, and up to two more of each in the joint matrix
_NEIGHBOURS_PER_PERPLEXITY = 3  # beyond these a Gaussian has next to no weight left
_DISTANCES_AT_ONCE = 120_000  # calibration passes over them many times, so they must stay cached


@dataclass(eq=False)
class Affinities:
    """Neighbour probabilities. Make them with `affinities`.

    Attributes:
        order: `(count,)`, the row of the data behind each row and column of `packed`.
        packed: Sparse `p_{j|i}`, `(count, count)`, with similar points side by side, which makes
            training faster.
    """

    order: np.ndarray
    packed: sp.csr_array

    @property
    def conditional(self) -> sp.csr_array:
        """`p_{j|i}` in the data's order; each row sums to 1."""
        return self._unpacked(self.packed)

    @property
    def joint(self) -> sp.csr_array:
        """`p_ij = (p_{j|i} + p_{i|j}) / 2n` in the data's order; the whole sums to 1."""
        return self._unpacked(self.packed_joint)

    @cached_property
    def packed_joint(self) -> sp.csr_array:
        joint = plus_transpose(self.packed)
        joint.data *= 0.5 / len(self.order)
        return joint

    @cached_property
    def entropy(self) -> float:
        """Of the joint probabilities: what the cross-entropy exceeds the KL divergence by."""
        values = self.packed_joint.data
        parts = (values[some] for some in pieces(len(values), 1 << 16))
        return -sum(float((part * np.log(np.maximum(part, 1e-37))).sum()) for part in parts)

    def nearest(self, k: int) -> np.ndarray | None:
        """The `k` likeliest neighbours `(count, k)` of each row, if all have equally many."""
        widths = np.diff(self.packed.indptr)
        if widths.min() != widths.max() or widths[0] < k:
            return None
        weights = self.packed.data.reshape(len(widths), -1)
        columns = self.packed.indices.reshape(weights.shape)
        nearest = np.empty((len(widths), k), np.int32)

        def fill(some: slice) -> None:
            places, values = smallest(-weights[some], k)
            likeliest_first = np.take_along_axis(places, values.argsort(axis=1), axis=1)
            found = np.take_along_axis(columns[some], likeliest_first, axis=1)
            nearest[self.order[some]] = self.order[found]

        blocks = pieces(len(widths), 1 + _DISTANCES_AT_ONCE // widths[0])
        run_all(partial(fill, some) for some in blocks)
        return nearest

    def _unpacked(self, matrix: sp.csr_array) -> sp.csr_array:
        places = np.argsort(self.order)
        return AffinityMatrix(matrix[places][:, places])


def affinities(
    data: Any,
    perplexity: float | Sequence[float] = 30.0,
    metric: Any = "euclidean",
    neighbours: int | None = None,
    seed: int | None = 0,
    threads: int | None = None,
) -> Affinities:
    """Calibrate a Gaussian around each row.

    Args:
        data: `(count, columns)`, dense or sparse.
        perplexity: The effective number of neighbours. The probabilities of several are averaged.
        metric: A name, or a `Distance`. With `"precomputed"`, `data` holds all distances, or as
            a sparse matrix those to each row's neighbours. With `"affinity"` it holds weights,
            which are only scaled to sum to 1 in each row.
        neighbours: How many to keep for each row; by default three times the perplexity.
        seed: For the approximate search among many rows.
        threads: By default, as many as there are cores.

    Example:

    ```python
    rows = np.random.default_rng(0).normal(size=(200, 10))
    found = hk.affinities.affinities(rows, perplexity=[5, 30], metric="cosine")
    print(found.joint.sum())
    ```
    """
    metric = as_metric(metric)
    data = as_rows(data)
    count = data.shape[0]
    if metric.takes_affinities:
        metric.check(data)
        return _from_weights(data)
    perplexities = check_perplexities(perplexity, count)
    enough = max(int(_NEIGHBOURS_PER_PERPLEXITY * max(perplexities)), 2)
    k = min(neighbours or enough, count - 1)
    if count > MOST_ROWS:
        raise ValueError(f"A map may have up to {MOST_ROWS:,} rows. This one has {count:,}.")
    check_memory(_BYTES_PER_NEIGHBOUR * count * k, f"{k:,} neighbours for each of {count:,} rows")
    metric.check(data)
    found = metric.neighbours(data, k, seed, threads)
    known = np.isfinite(found.distances).sum(axis=1)
    if known.min() < min(max(perplexities), count - 1):
        raise ValueError(
            f"Row {found.order[known.argmin()]} has {known.min()} neighbours, too few for "
            f"perplexity {max(perplexities):g}. Lower it, or give about three times as many."
        )
    return Affinities(found.order, _calibrated(found, perplexities, threads))


def _from_weights(weights: Any) -> Affinities:
    if weights.shape[0] != weights.shape[1]:
        raise ValueError(f"Affinities must be square. Received shape {weights.shape}.")
    weights = sp.csr_array(weights, dtype=np.float32)
    weights = sp.csr_array(weights - sp.diags_array(weights.diagonal()))
    totals = weights.sum(axis=1)
    if not totals.all():
        raise ValueError(f"Row {totals.argmin()} of the affinities has no neighbour.")
    order = reverse_cuthill_mckee(weights)
    packed = sp.csr_array(sp.diags_array(1 / totals) @ weights)[order][:, order]
    packed.sort_indices()
    return Affinities(order, packed)


def as_rows(data: Any) -> Any:
    """A dense or CSR table of float32 or float64."""
    data = sp.csr_array(data) if sp.issparse(data) else np.asarray(data)
    if data.ndim != 2:
        raise ValueError(f"The data must have rows and columns. Received shape {data.shape}.")
    return data.astype(np.result_type(data.dtype, np.float32), copy=False)


def _calibrated(found: Neighbours, perplexities: list[float], threads: int | None) -> sp.csr_array:
    count, k = found.rows.shape
    rows = found.rows.astype(np.int32, copy=False)
    weights = np.empty((count, k), np.float32)

    def weigh(some: slice) -> None:
        # Sorted columns let the transpose be added in one merging pass.
        columns = rows[some].argsort(axis=1)
        lengths = np.take_along_axis(found.distances[some], columns, 1).astype(float)
        rows[some] = np.take_along_axis(rows[some], columns, 1)
        weights[some] = np.mean([_calibrator(one)(lengths**2) for one in perplexities], axis=0)

    run_all([partial(weigh, some) for some in pieces(count, 1 + _DISTANCES_AT_ONCE // k)], threads)
    first = np.arange(count + 1, dtype=np.int32 if rows.size < 2**30 else np.int64) * k
    packed = sp.csr_array((weights.ravel(), rows.ravel(), first), shape=(count, count))
    packed.sum_duplicates()  # the padding of a ragged neighbour graph
    return packed


def check_perplexities(perplexity: float | Sequence[float], count: int) -> list[float]:
    perplexities = [check_positive("perplexity", one) for one in np.ravel(perplexity).tolist()]
    if count < 2:
        raise ValueError(f"A map needs at least 2 rows. Received: n_samples = {count}")
    if not perplexities or max(perplexities) >= count:
        raise ValueError(f"perplexity ({perplexity}) must be less than n_samples ({count}).")
    return perplexities


@cache
def _calibrator(perplexity: float) -> Any:
    shape = [tf.TensorSpec([None, None], tf.float64)]
    return tf.function(lambda squared: calibrate(squared, perplexity), shape, autograph=False)
