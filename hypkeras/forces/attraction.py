"""The pull between the pairs that have an affinity."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from hypkeras.forces.elementary import log, single
from hypkeras.threads import kernel


@cache
def attraction(width: int, curved: bool) -> Callable[..., float]:
    """A loop, compiled for one kind of map, that fills in half the slope of `Σ p log(1 + s)`.

    It covers the rows from `begin` to `end`, and with `measure` returns their part of the sum.
    """

    @kernel
    def pull(
        points: np.ndarray,
        first: np.ndarray,
        others: np.ndarray,
        affinity: np.ndarray,
        begin: int,
        end: int,
        measure: bool,
        slope: np.ndarray,
    ) -> float:
        # Fetching a point's first two numbers as one halves the scattered reads.
        pairs, cost = points.reshape(-1).view(np.uint64), 0.0
        stride = np.uint32(1 if width == 2 else 2)
        for row in range(begin, end):
            x, y = points[row, 0], points[row, 1]
            z = points[row, 2] if width > 2 else single(0)
            own = points[row, 3] if curved else single(1)
            near, weight = (
                others[first[row] : first[row + 1]],
                affinity[first[row] : first[row + 1]],
            )
            sum_x = sum_y = sum_z = sum_scale = row_cost = single(0)
            for at in range(len(near)):
                pair = pairs[near[at] * stride]
                dx = x - np.uint32(pair).view(np.float32)
                dy = y - np.uint32(pair >> np.uint64(32)).view(np.float32)
                squared, dz, scale = dx * dx + dy * dy, single(0), single(1)
                if width > 2:
                    pair = pairs[near[at] * stride + np.uint32(1)]
                    dz = z - np.uint32(pair).view(np.float32)
                    squared += dz * dz
                    if curved:
                        scale = own * np.uint32(pair >> np.uint64(32)).view(np.float32)
                spread = single(1) + squared * scale
                force = weight[at] * scale / spread
                sum_x += force * dx
                sum_y += force * dy
                if width > 2:
                    sum_z += force * dz
                if curved:
                    sum_scale += force * squared
                if measure:
                    row_cost += weight[at] * log(spread)
            cost += row_cost
            slope[row, 0], slope[row, 1] = sum_x, sum_y
            if width > 2:
                slope[row, 2], slope[row, 3] = sum_z, sum_scale / (2 * own)
        return cost

    return pull
