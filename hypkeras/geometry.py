"""Hyperbolic geometry of curvature -1 in any dimension, as differentiable tensor operations.

A *point* has shape `(..., 1 + dim)`: its distance from the origin, then its unit direction.
A *vector* at a point has shape `(..., dim)`. It is given in the origin's axes, carried out
along the radius, so its length is its ordinary norm wherever it sits.

Every function broadcasts, keeps the dtype of its input, and has finite values and gradients at
the origin, at coincident points and at radius 30. docs/geometry.md states the precision.
"""

from __future__ import annotations

import math
from typing import Literal, get_args

import numpy as np
import tensorflow as tf

Geometry = Literal["hyperbolic", "euclidean"]
GEOMETRIES = get_args(Geometry)


def largest_radius(dtype: str) -> float:
    """The radius past which the distance between two points overflows `dtype`."""
    return math.log(np.finfo(dtype).max) / 2


def polar(radius: tf.Tensor, direction: tf.Tensor) -> tf.Tensor:
    """Points from radii `(...)` and unit directions `(..., dim)`."""
    return tf.concat([tf.expand_dims(radius, -1), direction], axis=-1)


def split(points: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The radii `(..., 1)` and directions `(..., dim)` of points."""
    points = tf.convert_to_tensor(points)
    return tuple(tf.split(points, [1, points.shape[-1] - 1], axis=-1))


def angle(points: tf.Tensor) -> tf.Tensor:
    """The polar angle, in (-π, π], of two-dimensional points."""
    x, y = tf.unstack(split(points)[1], num=2, axis=-1)
    return tf.atan2(y, x)


def from_tangent(vectors: tf.Tensor) -> tf.Tensor:
    """The points that vectors at the origin lead to."""
    return _join(*_length_and_direction(vectors))


def to_tangent(points: tf.Tensor) -> tf.Tensor:
    """`radius * direction`: the coordinates to give to a classifier."""
    radius, direction = split(points)
    return radius * direction


def from_poincare(coordinates: tf.Tensor) -> tf.Tensor:
    """Points from coordinates strictly inside the unit ball."""
    length, direction = _length_and_direction(coordinates)
    return _join(2 * tf.atanh(length), direction)


def to_poincare(points: tf.Tensor) -> tf.Tensor:
    radius, direction = split(points)
    return tf.tanh(radius / 2) * direction


def from_hyperboloid(coordinates: tf.Tensor) -> tf.Tensor:
    """Points from `(..., 1 + dim)` hyperboloid coordinates, time first."""
    return _from_spatial(split(coordinates)[1])


def to_hyperboloid(points: tf.Tensor) -> tf.Tensor:
    radius, direction = split(points)
    return _join(tf.cosh(radius), tf.sinh(radius) * direction)


def inner_product(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
    """The score of Chamberlain et al.: `r_a r_b cos θ`."""
    return tf.reduce_sum(to_tangent(a) * to_tangent(b), axis=-1)


def separation(a: tf.Tensor, b: tf.Tensor, geometry: Geometry = "hyperbolic") -> tf.Tensor:
    """`cosh d - 1`, free of cancellation; in flat space its limit, `d² / 2`.

    It orders pairs as distance does, is cheaper, and is smooth where points coincide.
    """
    stretch = tf.sinh if geometry == "hyperbolic" else tf.identity
    (radius_a, direction_a), (radius_b, direction_b) = split(a), split(b)
    radial = 2 * tf.square(stretch((radius_a - radius_b) / 2))
    angular = stretch(radius_a) * stretch(radius_b) * _versine(direction_a, direction_b)
    return tf.squeeze(radial + angular, -1)


def distance(a: tf.Tensor, b: tf.Tensor, geometry: Geometry = "hyperbolic") -> tf.Tensor:
    return separation_to_distance(separation(a, b, geometry), geometry)


def separation_to_distance(separations: tf.Tensor, geometry: Geometry = "hyperbolic") -> tf.Tensor:
    # The square root has no slope at zero, so zeros go round it.
    coincide = separations <= 0
    half = tf.sqrt(tf.where(coincide, tf.ones_like(separations), separations / 2))
    half = tf.where(coincide, tf.zeros_like(half), half)
    return 2 * (tf.asinh(half) if geometry == "hyperbolic" else half)


def product_factors(
    points: tf.Tensor, geometry: Geometry = "hyperbolic"
) -> tuple[tf.Tensor, tf.Tensor]:
    """Vectors `left` and `right` with `left(a) · right(b) = 1 + separation(a, b)`.

    One matrix product then compares all pairs, at the price of cancellation: it resolves
    close pairs to about radius 7 in float32 and 17 in float64.
    """
    radius, direction = split(points)
    if geometry == "hyperbolic":
        time, space = tf.cosh(radius), tf.sinh(radius) * direction
        return _join(time, -space), _join(time, space)
    half, one, space = (1 + tf.square(radius)) / 2, tf.ones_like(radius), radius * direction
    return _join(half, one, -space), _join(one, half, space)


def recentre(points: tf.Tensor, centre: tf.Tensor, geometry: Geometry = "hyperbolic") -> tf.Tensor:
    """Slide the whole space along a geodesic until `centre` is at the origin."""
    if geometry == "euclidean":
        return from_tangent(to_tangent(points) - to_tangent(centre))
    (radius, direction), (shift, axis) = split(points), split(centre)
    reach = tf.sinh(radius)
    bend = tf.sinh(shift / 2) * (direction - axis)
    along = tf.sinh(radius - shift) - reach * _dot(bend, bend)
    return _from_spatial(along * axis + reach * (direction - axis))


def exponential_map(points: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
    """Where the geodesic from each point along its vector ends."""
    radius, direction = split(points)
    return recentre(from_tangent(vectors), _join(radius, -direction))


def logarithmic_map(points: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    """The vector at each point that `exponential_map` takes to its target."""
    return to_tangent(recentre(targets, points))


def transport(vectors: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> tf.Tensor:
    """Carry vectors from `start` to `end` along the geodesic, without turning them."""
    (radius_a, direction_a), (radius_b, direction_b) = split(start), split(end)
    # In the origin's axes this is a rotation, made here from two reflections.
    gap = tf.cosh((radius_a - radius_b) / 2) / tf.cosh(radius_a / 2) / tf.cosh(radius_b / 2)
    _, mirror = _length_and_direction(direction_a - direction_b + gap * direction_b)
    for normal in (direction_a, mirror):
        vectors = vectors - 2 * _dot(vectors, normal) * normal
    return vectors


def midpoint(
    points: tf.Tensor, weights: tf.Tensor | None = None, geometry: Geometry = "hyperbolic"
) -> tf.Tensor:
    """The weighted centre of `(..., count, 1 + dim)` points: it minimises `Σ w cosh d`.

    For two points of equal weight it lies half way along the geodesic.
    """
    radius, direction = split(points)
    share = 1.0 if weights is None else tf.cast(tf.expand_dims(weights, -1), radius.dtype)
    if geometry == "euclidean":
        total = tf.reduce_sum(share * tf.ones_like(radius), axis=-2)
        return from_tangent(tf.reduce_sum(share * radius * direction, axis=-2) / total)
    reach = share * tf.sinh(radius)
    length, heading = _length_and_direction(tf.reduce_mean(reach * direction, -2, keepdims=True))
    # The mean time coordinate less `length`, as a sum of positive terms.
    slack = share * tf.exp(-radius) + reach * _versine(direction, heading)
    slack = tf.reduce_mean(slack, axis=-2, keepdims=True)
    radius = (tf.math.log(slack + 2 * length) - tf.math.log(slack)) / 2
    return tf.squeeze(_join(radius, heading), -2)


def centre(
    points: tf.Tensor, weights: tf.Tensor | None = None, geometry: Geometry = "hyperbolic"
) -> tf.Tensor:
    """Like `midpoint` for `(count, 1 + dim)` points, but not ruled by the few farthest.

    It minimises `Σ w log cosh d`, by reweighting midpoints.
    """
    points = tf.convert_to_tensor(points)
    weights = tf.ones_like(points[:, 0]) if weights is None else tf.cast(weights, points.dtype)
    middle = midpoint(points, weights, geometry)
    for _ in range(30 if geometry == "hyperbolic" else 0):
        middle = midpoint(points, weights / (1 + separation(points, middle)))
    return middle


def euclidean_to_riemannian_gradient(points: tf.Tensor, gradient: tf.Tensor) -> tf.Tensor:
    """The steepest-ascent vector at each point, from a gradient in tangent coordinates."""
    radius, direction = split(points)
    radial = _dot(gradient, direction) * direction
    return radial + (gradient - radial) * (radius / tf.sinh(radius))


def polar_step(points: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
    """The move of Chamberlain et al.: a vector's radial part adds to the radius, and the rest
    is taken as an angle to turn by. A step through the origin comes out on the other side."""
    radius, direction = split(points)
    outward = _dot(vectors, direction)
    turn, sideways = _length_and_direction(vectors - outward * direction)
    return from_tangent((radius + outward) * (tf.cos(turn) * direction + tf.sin(turn) * sideways))


def _join(*parts: tf.Tensor) -> tf.Tensor:
    return tf.concat(parts, axis=-1)


def _dot(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(a * b, axis=-1, keepdims=True)


def _versine(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
    """`1 - cos θ` between unit vectors, exact for small angles."""
    chord = a - b
    return _dot(chord, chord) / 2


def _length_and_direction(vectors: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    vectors = tf.convert_to_tensor(vectors)
    # A zero vector has no direction. Nudging it along the first axis gives it one, and lets the
    # chain rule find the true gradient there.
    tiny = float(np.finfo(vectors.dtype.as_numpy_dtype).tiny) ** 0.4
    nudge = tf.constant([2 * tiny] + [0] * (vectors.shape[-1] - 1), vectors.dtype)
    vectors += tf.cast(_dot(vectors, vectors) < tiny**2, vectors.dtype) * nudge
    length = tf.sqrt(_dot(vectors, vectors))
    return length, vectors / length


def _from_spatial(spatial: tf.Tensor) -> tf.Tensor:
    """Points from `sinh(radius) * direction`, whose square may be too large for the dtype."""
    scale = tf.stop_gradient(1 + tf.reduce_max(tf.abs(spatial), axis=-1, keepdims=True))
    length, direction = _length_and_direction(spatial / scale)
    return _join(tf.asinh(length * scale), direction)
