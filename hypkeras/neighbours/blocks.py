"""The nearest of one block of rows to each row of another: the inner step of the dense search.

Each function returns positions among `others` and their distances, `(rows, k)` in no order.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from hypkeras.basics.threads import kernel
from hypkeras.geometry import from_tangent, to_hyperboloid
from hypkeras.geometry.hyperbolic import HYPERBOLIC
from hypkeras.neighbours.point_search import PointSearch
from hypkeras.neighbours.selection import smallest

Nearest = tuple[np.ndarray, np.ndarray]
BlockSearch = Callable[[np.ndarray, np.ndarray, int], Nearest]

# A squared distance from a product counts if it has about four digits left after cancellation.
_ROUNDING_MARGIN = 1e4


def nearest_euclidean(rows: np.ndarray, others: np.ndarray, k: int) -> Nearest:
    # Measured from their own middle, the rows lose little to cancellation in float32.
    centre = np.median(rows[:: len(rows) // 8 + 1], axis=0)
    for dtype in (np.float32, np.float64):
        left = _shifted(rows, centre, dtype)
        right = _shifted(others, centre, dtype)
        lengths = left[:, -1].copy()
        left *= -2
        left[:, -1] = 1
        found, values = smallest(left @ right.T, k)
        squared = np.maximum(values + lengths[:, None], 0)
        if (squared.max(axis=1) >= _ROUNDING_MARGIN * np.finfo(dtype).eps * lengths).all():
            return found, np.sqrt(squared)
    found, squared = smallest(cdist(rows, others, "sqeuclidean"), k)
    return found, np.sqrt(squared)


def nearest_manhattan(rows: np.ndarray, others: np.ndarray, k: int) -> Nearest:
    return smallest(_city_blocks(rows, np.ascontiguousarray(others.T)), k)


def nearest_hyperbolic(rows: np.ndarray, others: np.ndarray, k: int) -> Nearest:
    """Rows are `radius * direction`, in float64."""
    left, right = _hyperboloid(rows), _hyperboloid(others)
    left[:, 1:] *= -1
    found, coshes = smallest(left @ right.T, k)
    separations = np.maximum(coshes - 1, 0)
    rounding = np.finfo(float).eps * left[:, 0] * right[found, 0].max(axis=1)
    if (separations.max(axis=1) >= _ROUNDING_MARGIN * rounding).all():
        return found, 2 * np.arcsinh(np.sqrt(separations / 2))
    return exactly_nearest_hyperbolic(rows, others, k)


def exactly_nearest_hyperbolic(rows: np.ndarray, others: np.ndarray, k: int) -> Nearest:
    """Slower, but without the cancellation that a product suffers far from the origin."""
    search = PointSearch(from_tangent(others), HYPERBOLIC)
    found, distances = search.nearest_to(from_tangent(rows), k)
    return found.numpy(), distances.numpy()


def _hyperboloid(rows: np.ndarray) -> np.ndarray:
    return np.array(to_hyperboloid(from_tangent(rows)))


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
