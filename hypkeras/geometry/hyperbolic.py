"""Hyperbolic space of curvature -1."""

import math

import numpy as np
import tensorflow as tf

from hypkeras.geometry import moves
from hypkeras.geometry.points import (
    from_poincare,
    from_spatial,
    from_tangent,
    split,
    to_hyperboloid,
    to_poincare,
    to_tangent,
)
from hypkeras.geometry.space import Space, log_products
from hypkeras.geometry.vectors import dot, join, length_and_direction, squared_length, versine

# A round moves the centre by about 1 at most, and deep hierarchies reach radius 30.
_CENTRE_ROUNDS = 30


class Hyperbolic(Space):
    name = "hyperbolic"
    curved = True
    tangent_metric = "tangent"
    coordinate_metric = "poincare"

    def circle_radius(self, radius: tf.Tensor) -> tf.Tensor:
        return tf.sinh(radius)

    def radius_of_circle(self, circle_radius: tf.Tensor) -> tf.Tensor:
        return tf.asinh(circle_radius)

    def product_factors(self, points: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        radius, direction = split(points)
        time = tf.cosh(radius)
        spatial = tf.sinh(radius) * direction
        return join(time, -spatial), join(time, spatial)

    def pair_features(self, tangent: tf.Tensor) -> tf.Tensor:
        radius, direction = length_and_direction(tangent)
        return join(tf.exp(radius), tf.exp(-radius), tf.sinh(radius), direction)

    def far_distances(self, left: tf.Tensor, right: tf.Tensor) -> tf.Tensor:
        return tf.cast(log_products(left, right), left.dtype)

    def recentre(self, points: tf.Tensor, centre: tf.Tensor) -> tf.Tensor:
        return moves.translate_to_origin(points, centre)

    def translate(self, points: tf.Tensor, offset: tf.Tensor) -> tf.Tensor:
        time, spatial = split(to_hyperboloid(points))
        offset_time = tf.sqrt(1 + dot(offset, offset))
        return from_spatial(spatial + (time + dot(offset, spatial) / (1 + offset_time)) * offset)

    def midpoint(self, points: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        radius, direction = split(points)
        shares = weights[..., None]
        reach = shares * tf.sinh(radius)
        spatial = tf.reduce_mean(reach * direction, axis=-2, keepdims=True)
        length, heading = length_and_direction(spatial)
        # The mean time coordinate less `length`, as a sum of positive terms.
        slack = shares * tf.exp(-radius) + reach * versine(direction, heading)
        slack = tf.reduce_mean(slack, axis=-2, keepdims=True)
        radius = tf.math.softplus(tf.math.log(2 * length) - tf.math.log(slack)) / 2
        return tf.squeeze(join(radius, heading), axis=-2)

    def centre(self, points: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        middle = self.midpoint(points, weights)
        for _ in range(_CENTRE_ROUNDS):
            middle = self.midpoint(points, weights / (1 + self.separation(points, middle)))
        return middle

    def coordinates(self, tangent: tf.Tensor) -> tf.Tensor:
        # In float32 all points beyond radius 17 would lie on the rim.
        return to_poincare(from_tangent(tf.cast(tangent, tf.float64)))

    def from_coordinates(self, coordinates: tf.Tensor) -> tf.Tensor:
        return to_tangent(from_poincare(coordinates))

    def largest_radius(self, dtype: str) -> float:
        return math.log(np.finfo(dtype).max) / 2

    def riemannian_gradient(
        self, tangent: tf.Tensor, gradient: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        squared = squared_length(tangent)
        radius = tf.sqrt(curvature * squared)
        sideways = radius / tf.sinh(radius)
        return sideways * gradient + (1 - sideways) * dot(gradient, tangent) / squared * tangent

    def geodesic_step(
        self, tangent: tf.Tensor, vectors: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        # The end is a blend of the two vectors, so all but three products are of one number a row.
        # That is a third of the work of `moves.exponential_map`, and as exact for a short step.
        radius = tf.sqrt(curvature * squared_length(tangent))
        length = tf.sqrt(curvature * squared_length(vectors))
        stretch = tf.sinh(length) / length
        outward = stretch * curvature * dot(tangent, vectors) / radius
        along = tf.sinh(radius) * tf.cosh(length) + tf.cosh(radius) * outward
        squared_across = tf.maximum(tf.square(stretch * length) - tf.square(outward), 0)
        reach = tf.sqrt(squared_length(along) + squared_across)
        shrink = tf.asinh(reach) / reach
        return shrink * (along - outward) / radius * tangent + shrink * stretch * vectors

    def polar_step(
        self, tangent: tf.Tensor, vectors: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        scale = math.sqrt(curvature)
        moved = moves.polar_step(from_tangent(scale * tangent), scale * vectors)
        return to_tangent(moved) / scale


HYPERBOLIC = Hyperbolic()
