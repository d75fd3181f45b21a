"""Repulsion in the plane by one convolution on a grid.

Cubic B-splines spread a unit charge from each point. The charges are convolved with the kernel
divided by the splines' own spectrum, and the same splines read back the potential and its slope.
"""

from functools import lru_cache

import numpy as np
import scipy.fft

from hypkeras.basics.threads import kernel
from hypkeras.forces.elementary import single

_SPACING = 0.5  # in widths of the kernel; forces are then good to a few percent


class Grid:
    """The grid that would cover `(count, 2)` points."""

    def __init__(self, points: np.ndarray, tail: float) -> None:
        self.points, self.tail = points, tail
        self.spacing = _SPACING / max(1, np.sqrt(tail))
        low, high = _bounds(points)
        self.corner = low - single(1.5 * self.spacing)
        self.sides = (high - low).astype(float) / self.spacing + 6
        # Far from zero, float32 would round the margin away and put a point off the grid.
        is_resolved = np.spacing(max(abs(low).max(), abs(high).max())) < self.spacing / 8
        self.cells = self.sides.prod() if is_resolved else np.inf

    def repel(self, slope: np.ndarray) -> float:
        """Fill in `Σ w / (1 + s) * (own - other)` for each point and return `Σ w` over pairs."""
        rows, columns = self.sides.astype(int)
        # Coarse steps in size let one spectrum serve for many iterations.
        size = [scipy.fft.next_fast_len(-(-side // 16) * 32, True) for side in (rows, columns)]
        charge = np.zeros((rows, columns), np.float32)
        _spread(self.points, self.corner, single(1 / self.spacing), charge)
        # One axis at a time, so that rows of padding are never transformed.
        waves = scipy.fft.fft(scipy.fft.rfft(charge, size[1]), size[0], 0, overwrite_x=True)
        waves *= _spectrum(*size, self.spacing, self.tail)
        waves = scipy.fft.ifft(waves, axis=0, overwrite_x=True)[:rows]
        potential = scipy.fft.irfft(waves, size[1])
        factor = single(-0.5 / self.tail / self.spacing)
        total = _read(self.points, self.corner, single(1 / self.spacing), potential, factor, slope)
        return total - len(self.points)


@lru_cache(maxsize=4)
def _spectrum(rows: int, columns: int, spacing: float, tail: float) -> np.ndarray:
    # The kernel is even, so a cosine transform of one quadrant gives its whole spectrum.
    down, across = np.ogrid[: rows // 2 + 1, : columns // 2 + 1]
    spectrum = scipy.fft.dctn((1 + spacing**2 * (down**2 + across**2)) ** -tail, type=1)
    for index, size in ((down, rows), (across, columns)):
        # Averaged over a cell, spreading and reading back blur as a spline of degree 7 does.
        spectrum /= np.sinc(index / size) ** 8 + np.sinc(1 - index / size) ** 8
    mirrored = np.minimum(np.arange(rows), rows - np.arange(rows))
    return spectrum.astype(np.float32)[mirrored]


@kernel
def _bounds(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    left = right = points[0, 0]
    bottom = top = points[0, 1]
    for row in range(len(points)):
        left, right = min(left, points[row, 0]), max(right, points[row, 0])
        bottom, top = min(bottom, points[row, 1]), max(top, points[row, 1])
    return np.array((left, bottom)), np.array((right, top))


@kernel(forceinline=True)
def _spline(position: float) -> tuple:
    """The first of four grid lines, and the weight and the slope that each gets."""
    line = np.uint32(position)
    after = position - single(line)
    before, half, sixth = single(1) - after, single(0.5), single(1 / 6)
    inner = (
        single(2 / 3) - after * after * (single(1) - half * after),
        single(2 / 3) - before * before * (single(1) - half * before),
    )
    weights = (sixth * before * before * before, *inner, sixth * after * after * after)
    slopes = (
        -half * before * before,
        after * (single(1.5) * after - single(2)),
        before * (single(2) - single(1.5) * before),
        half * after * after,
    )
    return np.uint64(line) - np.uint64(1), weights, slopes


@kernel
def _spread(points: np.ndarray, corner: np.ndarray, scale: float, charge: np.ndarray) -> None:
    for point in range(len(points)):
        row, down, _ = _spline((points[point, 0] - corner[0]) * scale)
        column, across, _ = _spline((points[point, 1] - corner[1]) * scale)
        for i in range(4):
            for j in range(4):
                charge[row + np.uint64(i), column + np.uint64(j)] += down[i] * across[j]


@kernel
def _read(
    points: np.ndarray,
    corner: np.ndarray,
    scale: float,
    potential: np.ndarray,
    factor: float,
    slope: np.ndarray,
) -> float:
    total = 0.0
    for point in range(len(points)):
        row, down, down_slope = _spline((points[point, 0] - corner[0]) * scale)
        column, across, across_slope = _spline((points[point, 1] - corner[1]) * scale)
        value = slope_x = slope_y = single(0)
        for j in range(4):
            level = rise = single(0)
            for i in range(4):
                here = potential[row + np.uint64(i), column + np.uint64(j)]
                level += down[i] * here
                rise += down_slope[i] * here
            value += across[j] * level
            slope_x += across[j] * rise
            slope_y += across_slope[j] * level
        total += value
        slope[point, 0], slope[point, 1] = factor * slope_x, factor * slope_y
    return total
