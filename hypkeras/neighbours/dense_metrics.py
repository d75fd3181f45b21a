"""The metrics that have a fast search of their own."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf

from hypkeras.basics.threads import pieces, run_all, single_threaded_blas
from hypkeras.geometry import Space, from_tangent
from hypkeras.geometry.euclidean import EUCLIDEAN
from hypkeras.geometry.hyperbolic import HYPERBOLIC
from hypkeras.neighbours import blocks, cells
from hypkeras.neighbours.blocks import Nearest
from hypkeras.neighbours.metric import Comparison, Metric, Neighbours, dense
from hypkeras.neighbours.point_search import DeferredSearch

# Sparse rows are searched faster as dense ones up to this width, and this many numbers in all.
_MOST_DENSIFIED_COLUMNS = 2048
_MOST_DENSIFIED_NUMBERS = 1 << 28
_LARGEST_EXPONENT = 20  # of 2, in a column's range; squares and their sums then fit float32
_SPARE_NEIGHBOURS = 5  # for those that rounding has put in the wrong order
_DISTANCES_AT_ONCE = 1 << 24
_MEDIAN_ROWS = 1000  # plenty for a median
# Rounding a row to float32 moves its point by about 1e-7 e^radius, which is 0.002 here.
_FLOAT32_RADIUS = 10.0


class DenseMetric(Metric):
    """Brings each row into a form, by `prepare`, that one of `blocks` can search."""

    is_served = True
    nearest_in_block: blocks.BlockSearch

    def prepare(self, rows: Any) -> Any:
        """Each row by itself, in operations that a SavedModel can run too."""
        return rows

    def to_distances(self, lengths: Any) -> Any:
        """This metric's distances, from those between prepared rows."""
        return lengths

    def is_searched_densely(self, data: Any) -> bool:
        if not sp.issparse(data):
            return True
        count, columns = data.shape
        return columns <= _MOST_DENSIFIED_COLUMNS and count * columns <= _MOST_DENSIFIED_NUMBERS

    def coordinates(self, data: Any) -> np.ndarray:
        """Prepared rows, scaled as a whole if they are too large or too small for float32."""
        rows = np.asarray(self.prepare(dense(data)))
        exponent = np.frexp(np.max(rows.max(axis=0) / 2 - rows.min(axis=0) / 2))[1]
        if abs(exponent) > _LARGEST_EXPONENT and not self.is_hyperbolic:
            rows = np.ldexp(rows, _LARGEST_EXPONENT - exponent)  # which changes no digit
        return np.ascontiguousarray(rows)

    def neighbours(self, data: Any, k: int, seed: int | None, threads: int | None) -> Neighbours:
        if not self.is_searched_densely(data):
            return super().neighbours(data, k, seed, threads)
        random = np.random.default_rng(seed)
        with single_threaded_blas():
            order, rows, lengths = cells.search(
                self.coordinates(data), k, self.nearest_in_block, random, threads
            )
        return Neighbours(order, rows, self.to_distances(lengths))

    def nearest_among(self, data: Any, queries: Any, k: int, threads: int | None) -> Nearest:
        if not self.is_searched_densely(data):
            return super().nearest_among(data, queries, k, threads)
        together = self.coordinates(np.vstack([dense(data), dense(queries)]))
        mapped, queries = np.split(together, [data.shape[0]])

        def block(some: slice) -> Nearest:
            wanted = min(k + _SPARE_NEIGHBOURS, len(mapped))
            rows, lengths = self.nearest_one_by_one(queries[some], mapped, wanted)
            best = np.lexsort((rows, lengths))[:, :k]
            return np.take_along_axis(rows, best, 1), np.take_along_axis(lengths, best, 1)

        size = int(np.clip(_DISTANCES_AT_ONCE // len(mapped), 32, 512))
        with single_threaded_blas():
            found = run_all([partial(block, some) for some in pieces(len(queries), size)], threads)
        rows, lengths = map(np.vstack, zip(*found, strict=True))
        return rows, self.to_distances(lengths)

    def nearest_one_by_one(self, rows: np.ndarray, others: np.ndarray, k: int) -> Nearest:
        """`nearest_in_block`, with distances whose rounding does not depend on the other rows."""
        return self.nearest_in_block(rows, others, k)

    def features(self, data: Any, random: np.random.Generator) -> Any:
        return self.coordinates(data) if self.is_searched_densely(data) else data

    def rows_to_keep(self, data: Any) -> np.ndarray | None:
        return dense(data) if self.is_searched_densely(data) else None


class Euclidean(DenseMetric):
    nearest_in_block = staticmethod(blocks.nearest_euclidean)

    def nearest_one_by_one(self, rows: np.ndarray, others: np.ndarray, k: int) -> Nearest:
        found, _ = cells.nearest_by_parts(self.nearest_in_block, rows, others, k, threads=1)
        return found, np.linalg.norm(others[found].astype(float) - rows[:, None], axis=2)

    def comparison(self, data: Any) -> Comparison:
        if not sp.issparse(data):
            data = self.coordinates(data)
            data = data - _middle(data)  # scikit-learn's product would cancel far from zero
        return super().comparison(data)

    def served_search(self, kept: np.ndarray) -> tf.Module:
        prepared = np.asarray(self.prepare(kept[:: len(kept) // _MEDIAN_ROWS + 1].astype(float)))
        middle = _middle(prepared)
        spread = float(abs(prepared - middle).mean()) or 1.0
        return _ServedSearch(
            kept,
            space=EUCLIDEAN,
            to_vectors=lambda rows: (self.prepare(rows) - middle) / spread,
            to_distances=self.to_distances,
        )


class Cosine(Euclidean):
    """Half the squared chord between unit vectors."""

    comparison = Metric.comparison

    def check(self, data: Any) -> None:
        super().check(data)
        is_filled = np.ravel((data != 0).sum(axis=1)) > 0
        if not is_filled.all():
            raise ValueError(f"Row {is_filled.argmin()} is all zero, so it has no cosine distance.")

    def prepare(self, rows: Any) -> Any:
        rows = tf.cast(tf.convert_to_tensor(rows), tf.float64)
        rows /= tf.reduce_max(tf.abs(rows), axis=1, keepdims=True)  # or squares might overflow
        return rows / tf.norm(rows, axis=1, keepdims=True)

    def to_distances(self, lengths: Any) -> Any:
        return lengths**2 / 2


class Manhattan(DenseMetric):
    nearest_in_block = staticmethod(blocks.nearest_manhattan)

    def served_search(self, kept: np.ndarray) -> tf.Module:
        return _ServedScan(kept)


class Tangent(DenseMetric):
    """Hyperbolic distance between rows of `radius * direction`."""

    is_hyperbolic = True
    nearest_in_block = staticmethod(blocks.nearest_hyperbolic)

    def prepare(self, rows: Any) -> Any:
        return tf.cast(tf.convert_to_tensor(rows), tf.float64)

    def is_searched_densely(self, data: Any) -> bool:
        return True

    def nearest_one_by_one(self, rows: np.ndarray, others: np.ndarray, k: int) -> Nearest:
        return blocks.exactly_nearest_hyperbolic(rows, others, k)

    def comparison(self, data: Any) -> Comparison:
        points = from_tangent(self.coordinates(data))
        left, right = (factor.numpy() for factor in HYPERBOLIC.product_factors(points))
        return lambda rows, others: left[rows] @ right[others].T

    def served_rows(self, kept: np.ndarray) -> tf.TensorSpec:
        radius = np.linalg.norm(self.coordinates(kept), axis=1).max()
        needs_float64 = kept.dtype == np.float64 and radius > _FLOAT32_RADIUS
        return tf.TensorSpec([None, kept.shape[1]], tf.float64 if needs_float64 else tf.float32)

    def served_search(self, kept: np.ndarray) -> tf.Module:
        return _ServedSearch(
            kept, space=HYPERBOLIC, to_vectors=self.prepare, to_distances=self.to_distances
        )


class Poincare(Tangent):
    """Hyperbolic distance between rows of coordinates in a ball of curvature `-curvature`."""

    def check(self, data: Any) -> None:
        super().check(data)
        lengths = np.linalg.norm(dense(data).astype(float), axis=1)
        is_outside = lengths * math.sqrt(self.curvature) >= 1
        if is_outside.any():
            row = is_outside.argmax()
            raise ValueError(
                f"Row {row} has length {lengths[row]:.9g}, but Poincaré coordinates lie strictly "
                f"inside radius {self.curvature**-0.5:.9g}."
            )

    def prepare(self, rows: Any) -> Any:
        return HYPERBOLIC.from_coordinates(super().prepare(rows) * math.sqrt(self.curvature))


class _ServedSearch(tf.Module):
    def __init__(
        self, kept: np.ndarray, space: Space, to_vectors: Callable, to_distances: Callable
    ) -> None:
        super().__init__()
        self.to_vectors = to_vectors
        self.to_distances = to_distances
        self.rows = tf.Variable(kept, trainable=False)
        self.search = DeferredSearch(
            points=lambda: from_tangent(to_vectors(tf.cast(self.rows, tf.float64))),
            shape=(len(kept), 1 + kept.shape[1]),
            space=space,
        )

    def __call__(self, rows: tf.Tensor, k: int) -> tuple[tf.Tensor, tf.Tensor]:
        vectors = tf.debugging.check_numerics(self.to_vectors(rows), "A row has no distance.")
        found, lengths = self.search.nearest_to(from_tangent(vectors), k)
        return found, self.to_distances(lengths)


class _ServedScan(tf.Module):
    """No product bounds a Manhattan distance, so each row is compared with all."""

    def __init__(self, kept: np.ndarray) -> None:
        super().__init__()
        self.rows = tf.Variable(kept, trainable=False)

    def __call__(self, rows: tf.Tensor, k: int) -> tuple[tf.Tensor, tf.Tensor]:
        kept = tf.cast(self.rows, tf.float64)

        def nearest(row: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            best = tf.math.top_k(-tf.reduce_sum(tf.abs(kept - row), axis=1), k)
            return best.indices, -best.values

        answer = tf.int32, tf.float64
        return tf.map_fn(nearest, rows, fn_output_signature=answer, parallel_iterations=2)


def _middle(rows: np.ndarray) -> np.ndarray:
    return np.median(rows[:: len(rows) // _MEDIAN_ROWS + 1], axis=0)
