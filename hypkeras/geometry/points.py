"""Polar points: their parts, their checks, and the other models' coordinates for them."""

import tensorflow as tf

from hypkeras.basics.assertions import refuse_where
from hypkeras.geometry.vectors import (
    any_length_and_direction,
    at_least_float32,
    dot,
    join,
    length_and_direction,
)

# How far a squared length may be from its true value. Rounding to bfloat16 stays within this.
_TOLERANCE = 0.02


def polar(radius: tf.Tensor, direction: tf.Tensor) -> tf.Tensor:
    """Points `(..., 1 + dim)` from a `radius` `(...)` and a unit `direction` `(..., dim)`."""
    return join(tf.expand_dims(radius, -1), direction)


def split(points: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The radii `(..., 1)` and directions `(..., dim)` of `points` `(..., 1 + dim)`."""
    points = at_least_float32(points)
    return tuple(tf.split(points, [1, points.shape[-1] - 1], axis=-1))


def angle(points: tf.Tensor) -> tf.Tensor:
    """The polar angles `(...)`, in (-π, π], of two-dimensional `points` `(..., 3)`."""
    _, direction = split(points)
    x, y = tf.unstack(direction, num=2, axis=-1)
    return tf.atan2(y, x)


def from_tangent(vectors: tf.Tensor) -> tf.Tensor:
    """The points `(..., 1 + dim)` that `vectors` `(..., dim)` at the origin lead to."""
    return join(*length_and_direction(vectors))


def from_tangent_within(vectors: tf.Tensor, max_radius: float) -> tf.Tensor:
    """Like `from_tangent` for short `vectors`, but no radius passes `max_radius`."""
    length, direction = any_length_and_direction(vectors)
    return join(max_radius * tf.tanh(length / max_radius), direction)


def to_tangent(points: tf.Tensor) -> tf.Tensor:
    """`radius * direction` `(..., dim)` of `points`: the coordinates to give to a classifier."""
    radius, direction = split(points)
    return radius * direction


def from_poincare(coordinates: tf.Tensor) -> tf.Tensor:
    """Points `(..., 1 + dim)` from `coordinates` `(..., dim)` strictly inside the unit ball."""
    length, direction = length_and_direction(coordinates)
    length = refuse_where(
        length,
        invalid=length >= 1,
        rule="Poincaré coordinates must lie strictly inside the unit ball.",
    )
    return join(2 * tf.atanh(length), direction)


def to_poincare(points: tf.Tensor) -> tf.Tensor:
    """The coordinates `(..., dim)` of `points` `(..., 1 + dim)` in the Poincaré ball."""
    radius, direction = split(points)
    return tf.tanh(radius / 2) * direction


def from_hyperboloid(coordinates: tf.Tensor) -> tf.Tensor:
    """Points `(..., 1 + dim)` from `coordinates` of that shape on the hyperboloid, time first."""
    time, spatial = split(coordinates)
    # On the hyperboloid, 1 + |x|² = t². Dividing first keeps the squares in range.
    share = tf.square(1 / time) + dot(spatial / time, spatial / time)
    spatial = refuse_where(
        spatial,
        invalid=(time <= 0) | (tf.abs(share - 1) > _TOLERANCE),
        rule="Hyperboloid coordinates must be `(t, x)` with `t = sqrt(1 + |x|²)`.",
    )
    return from_spatial(spatial)


def to_hyperboloid(points: tf.Tensor) -> tf.Tensor:
    """The coordinates `(..., 1 + dim)` of `points` on the hyperboloid, time first."""
    radius, direction = split(points)
    return join(tf.cosh(radius), tf.sinh(radius) * direction)


def from_spatial(spatial: tf.Tensor) -> tf.Tensor:
    """Points from `sinh(radius) * direction`."""
    length, direction = any_length_and_direction(spatial)
    return join(tf.asinh(length), direction)


def checked(points: tf.Tensor) -> tf.Tensor:
    """The points, unless they are some other vectors. Zeros, as in padding, are the origin."""
    points = at_least_float32(points)
    radius, direction = split(points)
    is_not_unit = tf.abs(dot(direction, direction) - 1) > _TOLERANCE
    return refuse_where(
        points,
        invalid=(radius < 0) | ((radius > 0) & is_not_unit),
        rule=(
            "Points must be a radius of at least 0 followed by a unit direction. Convert other "
            "vectors with `geometry.from_tangent` or `geometry.from_poincare`."
        ),
    )
