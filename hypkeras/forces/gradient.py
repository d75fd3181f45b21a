"""The gradient of t-SNE's loss in less than quadratic time.

The kernel of a pair is `w = (1 + s) ** -tail`. In a flat map `s` is the squared distance. In a
curved one each point also has a scale, and `s` is multiplied by both scales; in the Poincaré ball
that makes it a multiple of `cosh d - 1`.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hypkeras.basics.threads import pieces, run_all
from hypkeras.forces.attraction import attraction
from hypkeras.forces.grid import Grid
from hypkeras.forces.tree import tree_tasks

MOST_DIMENSIONS = 3
_PAIRS_AT_ONCE = 400_000
_CELLS_PER_POINT = 7  # about where the grid and the tree cost the same


@dataclass(frozen=True)
class Forces:
    """Computes the gradient for one kind of map.

    Attributes:
        curved: Whether the last column of the points is their scale.
        angle: How large a tree node may look and still stand in for its points.
        grid: Whether a flat map of 1 or 2 dimensions may use the grid where that is cheaper.
    """

    tail: float = 1.0
    curved: bool = False
    angle: float = 0.5
    grid: bool = True
    threads: int | None = None

    def in_order(
        self, points: np.ndarray, order: np.ndarray, *arguments: Any
    ) -> tuple[np.ndarray, np.float64]:
        """The same as a call, for affinities whose row `i` belongs to `points[order[i]]`."""
        slope, cost = self(points.take(order, axis=0), *arguments)
        gradient = np.empty_like(points)
        # Moving each row as one item is several times faster than moving it as numbers.
        row = np.dtype((np.void, points[0].nbytes))
        gradient.view(row).put(order, np.ascontiguousarray(slope, points.dtype).view(row))
        return gradient, np.float64(cost)

    def __call__(
        self,
        points: np.ndarray,
        affinities: tuple[np.ndarray, ...],
        exaggeration: float = 1.0,
        measure: bool = True,
    ) -> tuple[np.ndarray, float]:
        """The gradient and, with `measure`, the cross-entropy `-Σ p log q` unexaggerated.

        `affinities` are the offsets, columns and values of a symmetric CSR matrix that sums to 1.
        """
        count, dim = len(points), points.shape[1] - self.curved
        if not np.isfinite(points).all():  # the loops below index by position, unchecked
            return np.full_like(points, np.nan), np.nan
        width = 4 if self.curved or dim > 2 else 2
        columns = [*range(dim), *[3] * self.curved]
        padded = np.require(points, np.float32, ["C", "W"])
        if len(columns) != width:
            padded = np.zeros((count, width), np.float32)
            padded[:, columns] = points
        pull, push = np.empty_like(padded), np.empty_like(padded)
        grid = Grid(padded, self.tail) if self.grid and width == 2 else None
        if grid is not None and grid.cells < _CELLS_PER_POINT * (count - 3000):
            repel = [partial(grid.repel, push)]
        else:
            repel = tree_tasks(padded, self.curved, self.tail, self.angle, push)  # type: ignore[assignment]
        first, others, values = affinities
        loop = partial(
            attraction(width, self.curved), padded, first, others.view(np.uint32), values
        )
        rows = pieces(count, 1 + _PAIRS_AT_ONCE * count // max(len(values), 1))
        attract = [partial(loop, some.start, some.stop, measure, pull) for some in rows]
        sums = run_all([*repel, *attract], self.threads)
        normaliser = max(sum(sums[: len(repel)]), 1e-30)
        pull *= 4 * self.tail * exaggeration
        push *= 4 * self.tail / normaliser
        pull -= push
        gradient = pull if len(columns) == width else pull[:, columns]
        return gradient, self.tail * sum(sums[len(repel) :]) + np.log(normaliser)
