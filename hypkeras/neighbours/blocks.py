"""The metrics that have a fast neighbour search, each as distances between two blocks of rows."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from hypkeras import geometry
from hypkeras.basics.threads import kernel
from hypkeras.neighbours.selection import smallest


class Euclidean:
    def nearest(
        self, rows: np.ndarray, others: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of `rows`, the positions of the `k` nearest `others` and their distances."""
        # Measured from their own middle, the rows lose little to cancellation in float32.
        centre = np.median(rows[:: len(rows) // 8 + 1], axis=0)
        for dtype in (np.float32, np.float64):
            left, right = (_shifted(part, centre, dtype) for part in (rows, others))
            lengths = left[:, -1].copy()
            left *= -2
            left[:, -1] = 1
            found, values = smallest(left @ right.T, k)
            squared = np.maximum(values + lengths[:, None], 0)
            if (squared.max(axis=1) >= 1e4 * np.finfo(dtype).eps * lengths).all():
                return found, np.sqrt(squared)
        found, squared = smallest(cdist(rows, others, "sqeuclidean"), k)
        return found, np.sqrt(squared)


class Manhattan:
    def nearest(
        self, rows: np.ndarray, others: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        return smallest(_city_blocks(rows, np.ascontiguousarray(others.T)), k)


class Hyperbolic:
    """Rows are `radius * direction`, in float64."""

    def nearest(
        self, rows: np.ndarray, others: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        points, candidates = geometry.from_tangent(rows), geometry.from_tangent(others)
        left = geometry.product_factors(points)[0].numpy()
        found, products = smallest(left @ geometry.product_factors(candidates)[1].numpy().T, k)
        # Far out, the product cannot tell close points apart: those rows are measured directly.
        for row in np.flatnonzero(products.max(axis=1) < 1e-11 * left[:, 0] ** 2):
            exact = geometry.separation(points[row], candidates).numpy()
            found[row], products[row] = (part[0] for part in smallest(1 + exact[None], k))
        return found, geometry.separation_to_distance(products - 1).numpy()


Metric = Euclidean | Manhattan | Hyperbolic


def _shifted(rows: np.ndarray, centre: np.ndarray, dtype: type) -> np.ndarray:
    shifted: np.ndarray = np.empty((len(rows), rows.shape[1] + 1), dtype)
    _shift(rows, centre, shifted)
    return shifted


@kernel
def _shift(rows: np.ndarray, centre: np.ndarray, shifted: np.ndarray) -> None:
    """Subtract the centre, and put each row's squared length in the last column."""
    for row in range(len(rows)):
        length = 0.0
        for column in range(len(centre)):
            value = shifted[row, column] = np.float64(rows[row, column]) - centre[column]
            length += value * value
        shifted[row, -1] = length


@kernel
def _city_blocks(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    distances = np.zeros((len(rows), columns.shape[1]), rows.dtype)
    for row in range(len(rows)):
        for axis in range(len(columns)):
            for other in range(columns.shape[1]):
                distances[row, other] += abs(rows[row, axis] - columns[axis, other])
    return distances
