"""The skip-gram loss of whole walks and its gradient, by three small matrix products a walk.

Each step becomes a factor `(time, unit, vector)`, scaled by its bias. The product of two factors
is `time · unit + unit · time - vector · vector`, which is `cosh d`, or in flat space `1 + d² / 2`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hypkeras.basics.threads import kernel, run_all, single_threaded_blas
from hypkeras.forces.elementary import log, logistic, single

# Walks find their strangers within a group, whose rows then stay in one core's cache.
WALKS_A_GROUP = 32
# With the biases folded in, a product may truly be below 1, but no trained one is this small.
LEAST_PRODUCT = 1e-6
_LEAST_RADIUS = 1e-3  # nearer to the origin, `sinh(r) / r` is 1 in float32
_TIME, _UNIT, _VECTOR = range(3)


class WindowGradient(NamedTuple):
    """The mean loss of a walk, and its slopes for each step's tangent vector and bias."""

    loss: float
    tangent: np.ndarray
    bias: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Windows:
    """What `layers.WalkScore` and `losses.WindowLoss` compute, on rows that are `zoom` too large.

    Attributes:
        weights: `(length, 2 * length)`, as `WindowLoss.pair_weights` gives them.
    """

    sharpness: float
    zoom: float
    curved: bool
    weights: np.ndarray

    def gradient(
        self, tangent: np.ndarray, bias: np.ndarray, stretches: np.ndarray, strangers: np.ndarray
    ) -> WindowGradient:
        """For `tangent` `(walks * length, dim)` and its `bias`; the rest are `(walks, length)`."""
        walks, length = stretches.shape
        weights = self.weights * np.repeat(single([1, -1]), length) / single(walks)
        loop = _group_loop(tangent.shape[1], self.curved)
        loop = partial(loop, single(1 / self.zoom), single(self.sharpness), weights)
        tangent_slope, bias_slope = np.empty_like(tangent), np.empty_like(bias)

        def task(first: int, end: int) -> Callable[[], float]:
            rows = slice(first * length, end * length)
            group = stretches[first:end], strangers[first:end] - rows.start
            slopes = tangent_slope[rows], bias_slope[rows]
            return partial(loop, tangent[rows], bias[rows], *group, *slopes)

        firsts = range(0, max(walks - WALKS_A_GROUP, 0) + 1, WALKS_A_GROUP)
        with single_threaded_blas():
            losses = run_all(task(first, end) for first, end in pairwise([*firsts, walks]))
        return WindowGradient(sum(losses), tangent_slope, bias_slope)


@cache
def _group_loop(dim: int, curved: bool) -> Callable:
    @kernel
    def loop(
        shrink: float,
        sharpness: float,
        weights: np.ndarray,
        tangent: np.ndarray,
        bias: np.ndarray,
        stretches: np.ndarray,
        strangers: np.ndarray,
        tangent_slope: np.ndarray,
        bias_slope: np.ndarray,
    ) -> float:
        factors = _factors(dim, curved, shrink, sharpness, tangent, bias)
        loss, slopes = _loss_and_slopes(
            _VECTOR + dim, sharpness, factors, stretches, strangers, weights
        )
        _row_slopes(
            dim, curved, shrink, sharpness, tangent, factors, slopes, tangent_slope, bias_slope
        )
        return loss

    return loop


@kernel(forceinline=True)
def _factors(
    dim: int, curved: bool, shrink: float, sharpness: float, tangent: np.ndarray, bias: np.ndarray
) -> np.ndarray:
    factors = np.empty((len(tangent), _VECTOR + dim), np.float32)
    for row in range(len(tangent)):
        squared = single(0)
        for axis in range(dim):
            squared += tangent[row, axis] ** 2
        time, unit, stretch = _radial_terms(shrink * np.sqrt(squared), curved)
        scale = np.exp(-shrink * bias[row] / sharpness)
        factors[row, _TIME], factors[row, _UNIT] = scale * time, scale * unit
        for axis in range(dim):
            factors[row, _VECTOR + axis] = scale * stretch * shrink * tangent[row, axis]
    return factors


@kernel(forceinline=True)
def _loss_and_slopes(
    width: int,
    sharpness: float,
    factors: np.ndarray,
    stretches: np.ndarray,
    strangers: np.ndarray,
    weights: np.ndarray,
) -> tuple[float, np.ndarray]:
    walks, length = stretches.shape
    left = np.empty((length, width), np.float32)
    right = np.empty((2 * length, width), np.float32)
    left_slope, right_slope = np.empty_like(left), np.empty_like(right)
    products = np.empty_like(weights)
    loss, slopes = 0.0, np.zeros_like(factors)
    for walk in range(walks):
        for step in range(length):
            own, stranger = np.uint32(walk * length + step), np.uint32(strangers[walk, step])
            for column in range(width):
                left[step, column] = -factors[own, column]
                right[step, column] = factors[own, column]
                right[length + step, column] = factors[stranger, column]
            left[step, _TIME], left[step, _UNIT] = factors[own, _UNIT], factors[own, _TIME]
        np.dot(left, right.T, products)
        loss += _errors(products, _within_stretches(weights, stretches[walk]), sharpness)
        np.dot(products, right, left_slope)
        np.dot(products.T, left, right_slope)
        for step in range(length):
            own, stranger = np.uint32(walk * length + step), np.uint32(strangers[walk, step])
            slope = left_slope[step]
            slope[_TIME], slope[_UNIT] = -slope[_UNIT], -slope[_TIME]
            for column in range(width):
                slopes[own, column] += right_slope[step, column] - slope[column]
            for column in range(width):
                slopes[stranger, column] += right_slope[length + step, column]
    return loss, slopes


@kernel(forceinline=True)
def _row_slopes(
    dim: int,
    curved: bool,
    shrink: float,
    sharpness: float,
    tangent: np.ndarray,
    factors: np.ndarray,
    slopes: np.ndarray,
    tangent_slope: np.ndarray,
    bias_slope: np.ndarray,
) -> None:
    """The chain rule, from the `slopes` of the factors back through `_factors`."""
    for row in range(len(tangent)):
        squared = along = single(0)
        for axis in range(dim):
            squared += tangent[row, axis] ** 2
            along += slopes[row, _VECTOR + axis] * shrink * tangent[row, axis]
        radius = max(shrink * np.sqrt(squared), single(_LEAST_RADIUS))
        time, unit, stretch = _radial_terms(radius, curved)
        by_time, by_unit = slopes[row, _TIME], slopes[row, _UNIT]
        scale = shrink * factors[row, _TIME] / time
        by_scale = by_time * time + by_unit * unit + along * stretch
        bias_slope[row] = -scale * by_scale / sharpness
        outward = by_time  # the slope by the radius, over the radius
        if curved:
            outward = (by_time + by_unit / single(2)) * stretch
            outward += along * (time - stretch) / radius**2
        for axis in range(dim):
            direct = stretch * slopes[row, _VECTOR + axis]
            tangent_slope[row, axis] = scale * (direct + outward * shrink * tangent[row, axis])


@kernel(forceinline=True)
def _radial_terms(radius: float, curved: bool) -> tuple[float, float, float]:
    """A factor's time and unit, and its vector's length over the radius."""
    if not curved:
        return (single(1) + radius**2) / single(2), single(1), single(1)
    radius = max(radius, single(_LEAST_RADIUS))
    growth = np.exp(np.float64(radius))
    cosh, sinh = single((growth + 1 / growth) / 2), single((growth - 1 / growth) / 2)
    return cosh, cosh / single(2), sinh / radius


@kernel
def _within_stretches(weights: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    if stretches.min() == stretches.max():
        return weights
    counted = weights.copy()
    for step in range(len(stretches)):
        for other in range(len(stretches)):
            counted[step, other] *= stretches[step] == stretches[other]
    return counted


@kernel
def _errors(products: np.ndarray, weights: np.ndarray, sharpness: float) -> float:
    """Return the loss, and overwrite each product with the loss's slope by it.

    A negative weight marks a negative pair.
    """
    products, weights = products.ravel(), weights.ravel()
    loss = single(0)
    for pair in range(len(products)):
        product, weight = max(products[pair], single(LEAST_PRODUCT)), weights[pair]
        steepness = sharpness if weight > 0 else -sharpness
        chance, softplus = logistic(steepness * log(product))
        loss += abs(weight) * softplus
        products[pair] = sharpness * weight * chance / product
    return loss
