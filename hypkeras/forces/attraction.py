"""The pull between the pairs that have an affinity."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from hypkeras.basics.threads import kernel
from hypkeras.forces.elementary import log, single


@cache
def attraction(width: int, curved: bool) -> Callable[..., float]:
    """A loop, compiled for one kind of map, that fills in half the slope of `Σ p log(1 + s)`.

    It covers the rows from `begin` to `end`, and with `measure` returns their part of the sum.
    """

    words = width // 2  # a point is fetched 64 bits at a time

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
        scratch: np.ndarray,
    ) -> float:
        packed, fetched = points.reshape(-1).view(np.uint64), scratch.view(np.uint64)
        cost = 0.0
        for row in range(begin, end):
            near, weight = others[first[row] : first[row + 1]], affinity[first[row] :]
            # Plain loads beat gather instructions, on some processors several times over. As
            # `scratch` comes from outside and might overlap `points`, the compiler keeps them.
            for at in range(len(near)):
                for word in range(words):
                    fetched[words * at + word] = packed[
                        near[at] * np.uint64(words) + np.uint64(word)
                    ]
            # Running on to a whole number of vectors spares the loop its slow remainder.
            count = min((len(near) + 15) & -16, len(weight))
            x, y = points[row, 0], points[row, 1]
            z = points[row, 2] if width > 2 else single(0)
            own = points[row, 3] if curved else single(1)
            sum_x = sum_y = sum_z = sum_scale = row_cost = single(0)
            for at in range(count):
                dx, dy = x - scratch[width * at], y - scratch[width * at + 1]
                dz = z - scratch[width * at + 2] if width > 2 else single(0)
                scale = own * scratch[width * at + 3] if curved else single(1)
                squared, share = dx * dx + dy * dy + dz * dz, weight[at] * single(at < len(near))
                spread = single(1) + squared * scale
                force = share * scale / spread
                sum_x += force * dx
                sum_y += force * dy
                if width > 2:
                    sum_z += force * dz
                if curved:
                    sum_scale += force * squared
                if measure:
                    row_cost += share * log(spread)
            cost += row_cost
            slope[row, 0], slope[row, 1] = sum_x, sum_y
            if width > 2:
                slope[row, 2], slope[row, 3] = sum_z, sum_scale / (2 * own)
        return cost

    def with_scratch(points: np.ndarray, first: np.ndarray, *arguments: Any) -> float:
        begin, end = arguments[2:4]
        longest = np.diff(first[begin : end + 1]).max()
        return pull(points, first, *arguments, np.zeros(width * (longest + 16), single))

    return with_scratch
