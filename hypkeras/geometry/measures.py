"""The functions that take a geometry by its name, and check that they are given points."""

import tensorflow as tf

from hypkeras.basics.checks import check_choice
from hypkeras.geometry.euclidean import EUCLIDEAN
from hypkeras.geometry.hyperbolic import HYPERBOLIC
from hypkeras.geometry.points import checked, to_tangent
from hypkeras.geometry.space import Space

GEOMETRIES: dict[str, Space] = {"hyperbolic": HYPERBOLIC, "euclidean": EUCLIDEAN}


def get(geometry: str) -> Space:
    """The `Space` that a `geometry`, `"hyperbolic"` or `"euclidean"`, names."""
    check_choice("geometry", geometry, GEOMETRIES)
    return GEOMETRIES[geometry]


def distance(a: tf.Tensor, b: tf.Tensor, geometry: str = "hyperbolic") -> tf.Tensor:
    """The distances `(...)` between points `a` and `b` `(..., 1 + dim)` in a `geometry`.

    Example:

    ```python
    a, b = hk.geometry.from_poincare([[0.5, 0.0], [0.0, 0.9]])
    hk.geometry.distance(a, b)
    ```
    """
    return get(geometry).distance(checked(a), checked(b))


def separation(a: tf.Tensor, b: tf.Tensor, geometry: str = "hyperbolic") -> tf.Tensor:
    """`cosh d - 1` `(...)` between points `a` and `b`; in a flat `geometry` its limit, `d² / 2`.

    It orders pairs as distance does, is cheaper, and is smooth where points coincide.
    """
    return get(geometry).separation(checked(a), checked(b))


def inner_product(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
    """The score `(...)` of Chamberlain et al. between points `a` and `b`: `r_a r_b cos θ`."""
    return tf.reduce_sum(to_tangent(checked(a)) * to_tangent(checked(b)), axis=-1)


def product_factors(points: tf.Tensor, geometry: str = "hyperbolic") -> tuple[tf.Tensor, tf.Tensor]:
    """Vectors `left` and `right` for `points`, with `left(a) · right(b) = 1 + separation(a, b)`.

    Both are `(..., 1 + dim)`, or one wider in a flat `geometry`. One matrix product then compares
    all pairs, at the price of cancellation: it resolves close pairs to about radius 7 in float32
    and 17 in float64.
    """
    return get(geometry).product_factors(checked(points))


def recentre(points: tf.Tensor, centre: tf.Tensor, geometry: str = "hyperbolic") -> tf.Tensor:
    """Slide `points` `(..., 1 + dim)` through a `geometry` until `centre` is at the origin."""
    return get(geometry).recentre(checked(points), checked(centre))


def midpoint(
    points: tf.Tensor, weights: tf.Tensor | None = None, geometry: str = "hyperbolic"
) -> tf.Tensor:
    """The point `(..., 1 + dim)` that minimises `Σ w cosh d`: for two, the one half way.

    Args:
        points: `(..., count, 1 + dim)`.
        weights: `(..., count)`; equal by default.
        geometry: `"hyperbolic"`, or `"euclidean"` for the mean.
    """
    points = checked(points)
    return get(geometry).midpoint(points, _weights_of(points, weights))


def centre(
    points: tf.Tensor, weights: tf.Tensor | None = None, geometry: str = "hyperbolic"
) -> tf.Tensor:
    """The point `(1 + dim,)` that minimises `Σ w log cosh d`, which outliers do not rule.

    Args:
        points: `(count, 1 + dim)`.
        weights: `(count,)`; equal by default.
        geometry: `"hyperbolic"`, or `"euclidean"` for the mean.
    """
    points = checked(points)
    return get(geometry).centre(points, _weights_of(points, weights))


def _weights_of(points: tf.Tensor, weights: tf.Tensor | None) -> tf.Tensor:
    ones = tf.ones_like(points[..., 0])
    return ones if weights is None else ones * tf.cast(weights, points.dtype)
