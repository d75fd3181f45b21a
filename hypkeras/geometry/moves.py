"""Moving points and vectors through hyperbolic space."""

import tensorflow as tf

from hypkeras.geometry.points import from_spatial, from_tangent, split, to_tangent
from hypkeras.geometry.vectors import dot, join, length_and_direction


def translate_to_origin(points: tf.Tensor, centre: tf.Tensor) -> tf.Tensor:
    """Slide the whole space along a geodesic until `centre` is at the origin."""
    radius, direction = split(points)
    shift, axis = split(centre)
    reach = tf.sinh(radius)
    bend = tf.sinh(shift / 2) * (direction - axis)
    along = tf.sinh(radius - shift) - reach * dot(bend, bend)
    return from_spatial(along * axis + reach * (direction - axis))


def exponential_map(points: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
    """Where the geodesics from `points` `(..., 1 + dim)` along `vectors` `(..., dim)` end."""
    radius, direction = split(points)
    return translate_to_origin(from_tangent(vectors), join(radius, -direction))


def logarithmic_map(points: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    """The vectors `(..., dim)` at `points` that `exponential_map` takes to the points `targets`."""
    return to_tangent(translate_to_origin(targets, points))


def transport(vectors: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> tf.Tensor:
    """Carry `vectors` `(..., dim)` from the points `start` to `end` without turning them."""
    radius_a, direction_a = split(start)
    radius_b, direction_b = split(end)
    # In the origin's axes this is a rotation, made here from two reflections.
    gap = tf.cosh((radius_a - radius_b) / 2) / tf.cosh(radius_a / 2) / tf.cosh(radius_b / 2)
    _, mirror = length_and_direction(direction_a - direction_b + gap * direction_b)
    for normal in (direction_a, mirror):
        vectors = vectors - 2 * dot(vectors, normal) * normal
    return vectors


def polar_step(points: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
    """The move of Chamberlain et al., of `points` `(..., 1 + dim)` by `vectors` `(..., dim)`.

    A vector's radial part adds to the radius, and the rest is taken as an angle to turn by.
    A step through the origin comes out on the other side.
    """
    radius, direction = split(points)
    outward = dot(vectors, direction)
    turn, sideways = length_and_direction(vectors - outward * direction)
    turned = tf.cos(turn) * direction + tf.sin(turn) * sideways
    return from_tangent((radius + outward) * turned)
