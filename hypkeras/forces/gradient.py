"""The gradient of t-SNE's loss in less than quadratic time.

The kernel of a pair is `w = (1 + s) ** -tail`. In a flat map `s` is the squared distance. In a
curved one each point also has a scale, and `s` is multiplied by both scales; in the Poincaré ball
that makes it a multiple of `cosh d - 1`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from hypkeras.basics.threads import pieces, run_all
from hypkeras.forces.attraction import attraction
from hypkeras.forces.grid import Grid
from hypkeras.forces.tree import tree_tasks

MOST_DIMENSIONS = 3
_SCALE_COLUMN = 3  # of the four that the loops take; a flat map of 1 or 2 dimensions has two
_PAIRS_AT_ONCE = 400_000  # about a millisecond's work, so that threads finish together
# The grid is cheaper than the tree with fewer cells than this for each point beyond its overhead.
_CELLS_PER_POINT = 7
_GRID_OVERHEAD_POINTS = 3000

Task = Callable[[], float]


class SparseAffinities(NamedTuple):
    """A symmetric CSR matrix that sums to 1, whose row `i` belongs to point `order[i]`."""

    order: np.ndarray
    offsets: np.ndarray
    columns: np.ndarray
    values: np.ndarray


@dataclass(frozen=True)
class Forces:
    """The gradient and the loss of one kind of map.

    The cross-entropy `-Σ p log q` is `attraction_energy` plus the logarithm of the normaliser.

    Attributes:
        curved: Whether the last column of the points is their scale.
        angle: How large a tree node may look and still stand in for its points.
        grid: Whether a flat map of 1 or 2 dimensions may use the grid where that is cheaper.
    """

    tail: float
    curved: bool
    angle: float
    grid: bool
    threads: int | None

    def gradient(
        self, points: np.ndarray, affinities: SparseAffinities, exaggeration: float
    ) -> tuple[np.ndarray, float]:
        """The gradient, and the normaliser `Σ w` over all pairs."""
        if not np.isfinite(points).all():  # the loops index by position, unchecked
            return np.full_like(points, np.nan), np.nan
        padded = self._padded(points, affinities.order)
        pull = np.empty_like(padded)
        push = np.empty_like(padded)
        repel = self._repulsion_tasks(padded, push)
        attract = self._attraction_tasks(padded, affinities, pull, measure=False)
        sums = run_all([*repel, *attract], self.threads)
        normaliser = max(sum(sums[: len(repel)]), 1e-30)
        pull *= 4 * self.tail * exaggeration
        push *= 4 * self.tail / normaliser
        pull -= push
        return self._unpadded(pull, affinities.order, like=points), normaliser

    def attraction_energy(self, points: np.ndarray, affinities: SparseAffinities) -> float:
        """`-Σ p log w`."""
        padded = self._padded(points, affinities.order)
        tasks = self._attraction_tasks(padded, affinities, np.empty_like(padded), measure=True)
        return self.tail * sum(run_all(tasks, self.threads))

    def _repulsion_tasks(self, padded: np.ndarray, push: np.ndarray) -> list[Task]:
        if self.grid and padded.shape[1] == 2:
            grid = Grid(padded, self.tail)
            if grid.cells < _CELLS_PER_POINT * (len(padded) - _GRID_OVERHEAD_POINTS):
                return [partial(grid.repel, push)]
        return tree_tasks(padded, self.curved, self.tail, self.angle, push)

    def _attraction_tasks(
        self, padded: np.ndarray, affinities: SparseAffinities, pull: np.ndarray, measure: bool
    ) -> list[Task]:
        count, width = padded.shape
        _, offsets, columns, values = affinities
        loop = partial(attraction(width, self.curved), padded, offsets, columns.view("u4"), values)
        rows = pieces(count, 1 + _PAIRS_AT_ONCE * count // max(len(values), 1))
        return [partial(loop, some.start, some.stop, measure, pull) for some in rows]

    def _columns(self, points: np.ndarray) -> list[int]:
        """Where each column of the points goes among the padded ones."""
        if self.curved:
            return [*range(points.shape[1] - 1), _SCALE_COLUMN]
        return list(range(points.shape[1]))

    def _padded(self, points: np.ndarray, order: np.ndarray) -> np.ndarray:
        ordered = points.take(order, axis=0).astype(np.float32, copy=False)
        width = 4 if self.curved or points.shape[1] > 2 else 2
        if width == points.shape[1]:
            return ordered
        padded = np.zeros((len(points), width), np.float32)
        padded[:, self._columns(points)] = ordered
        return padded

    def _unpadded(self, padded: np.ndarray, order: np.ndarray, like: np.ndarray) -> np.ndarray:
        ordered = padded if padded.shape == like.shape else padded[:, self._columns(like)]
        result = np.empty_like(like)
        # Moving each row as one item is several times faster than moving it as numbers.
        row = np.dtype((np.void, like[0].nbytes))
        result.view(row).put(order, np.ascontiguousarray(ordered, like.dtype).view(row))
        return result
