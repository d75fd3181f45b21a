"""What maps ask of a metric, and the answers that hold for any of scikit-learn's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from hypkeras.basics.checks import check_finite
from hypkeras.basics.precision import narrowest_float
from hypkeras.neighbours.blocks import Nearest

# From two selections of rows to a matrix of values that are in the order of their distances.
Comparison = Callable[[Any, Any], np.ndarray]


@dataclass
class Neighbours:
    """The nearest neighbours of every row, renumbered so that similar rows are side by side.

    Attributes:
        order: `(count,)`. Point `i` here is row `order[i]` of the data.
        rows: `(count, k)`, each point's neighbours, numbered as points.
        distances: `(count, k)`, in no particular order, and perhaps scaled by one common factor.
    """

    order: np.ndarray
    rows: np.ndarray
    distances: np.ndarray


class Metric:
    """A way to compare rows. This one searches exactly and slowly, through scikit-learn.

    Attributes:
        is_hyperbolic: Whether rows are points of hyperbolic space.
        takes_distances: Whether a row is its distances to the mapped rows, not coordinates.
        takes_affinities: Whether those are weights instead, the largest for the closest.
        is_served: Whether `served_search` exists.
    """

    is_hyperbolic = False
    takes_distances = False
    takes_affinities = False
    is_served = False

    def __init__(self, name: Any, parameters: dict[str, Any], curvature: float) -> None:
        self.name = name
        self.parameters = parameters
        self.curvature = curvature

    def check(self, data: Any) -> None:
        """Refuse rows that this metric cannot measure."""
        check_finite(data)

    def knows_far_distances(self, data: Any) -> bool:
        return True

    def neighbours(self, data: Any, k: int, seed: int | None, threads: int | None) -> Neighbours:
        """The `k` nearest other rows of each row."""
        return Neighbours(np.arange(data.shape[0]), *self._search(data, None, k, threads))

    def nearest_among(self, data: Any, queries: Any, k: int, threads: int | None) -> Nearest:
        """The exact `k` nearest rows of `data` to each query, and their distances."""
        return self._search(data, queries, k, threads)

    def comparison(self, data: Any) -> Comparison:
        """For comparing any rows, and not only neighbours."""

        def between(rows: Any, others: Any) -> np.ndarray:
            return pairwise_distances(data[rows], data[others], self.name, **self.parameters)

        return between

    def features(self, data: Any, random: np.random.Generator) -> Any:
        """Rows whose principal components give the overall shape of the data."""
        return data

    def rows_to_keep(self, data: Any) -> np.ndarray | None:
        """What a model keeps in order to place new rows, or `None` if no model can."""
        return None

    def served_rows(self, kept: np.ndarray) -> tf.TensorSpec:
        """What a SavedModel takes."""
        return tf.TensorSpec([None, kept.shape[1]], narrowest_float(kept))

    def served_search(self, kept: np.ndarray) -> tf.Module:
        """`nearest_among` in tensor operations: a module that takes float64 rows and `k`."""
        raise NotImplementedError

    def _search(self, data: Any, queries: Any, k: int, threads: int | None) -> Nearest:
        parameters = dict(self.parameters)
        index = NearestNeighbors(
            n_neighbors=k,
            # A tree is wrong for a function that breaks the triangle inequality.
            algorithm="brute" if callable(self.name) else "auto",
            metric=self.name,
            p=parameters.pop("p", 2),
            metric_params=parameters,
            n_jobs=threads,
        )
        lengths, rows = index.fit(data).kneighbors(queries)
        # Rounding takes some of scikit-learn's own metrics a little below zero.
        is_valid = lengths >= -1e-6 * np.nanmax(abs(lengths), initial=0)
        if not is_valid.all():
            row, column = np.argwhere(~is_valid)[0]
            raise ValueError(
                f"A distance must be a number of at least 0, but the metric gives "
                f"{lengths[row, column]} between row {row} and row {rows[row, column]}."
            )
        return rows, np.maximum(lengths, 0)


class Correlation(Metric):
    def check(self, data: Any) -> None:
        super().check(data)
        is_constant = np.ptp(dense(data), axis=1) == 0
        if is_constant.any():
            raise ValueError(
                f"Row {is_constant.argmax()} is constant, so it has no correlation distance."
            )


def dense(data: Any) -> np.ndarray:
    return data.toarray() if sp.issparse(data) else data
