"""Flat space on polar points, so that any hyperbolic model has a flat twin."""

import math

import numpy as np
import tensorflow as tf

from hypkeras.geometry.points import from_tangent, split, to_tangent
from hypkeras.geometry.space import Space
from hypkeras.geometry.vectors import join


class Euclidean(Space):
    name = "euclidean"
    curved = False
    tangent_metric = "euclidean"
    coordinate_metric = "euclidean"

    def circle_radius(self, radius: tf.Tensor) -> tf.Tensor:
        return tf.convert_to_tensor(radius)

    def radius_of_circle(self, circle_radius: tf.Tensor) -> tf.Tensor:
        return circle_radius

    def product_factors(self, points: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        radius, direction = split(points)
        half = (1 + tf.square(radius)) / 2
        one = tf.ones_like(radius)
        vectors = radius * direction
        return join(half, one, -vectors), join(one, half, vectors)

    def pair_features(self, tangent: tf.Tensor) -> tf.Tensor:
        one = tf.ones_like(tangent[..., :1])
        return join(one, one, one, tangent)

    def far_distances(self, left: tf.Tensor, right: tf.Tensor) -> tf.Tensor:
        products = tf.matmul(left, right, transpose_b=True)
        return tf.sqrt(2 * tf.maximum(products, 1))

    def recentre(self, points: tf.Tensor, centre: tf.Tensor) -> tf.Tensor:
        return from_tangent(to_tangent(points) - to_tangent(centre))

    def translate(self, points: tf.Tensor, offset: tf.Tensor) -> tf.Tensor:
        return from_tangent(to_tangent(points) + offset)

    def midpoint(self, points: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        shares = weights / tf.reduce_sum(weights, axis=-1, keepdims=True)
        return from_tangent(tf.reduce_sum(shares[..., None] * to_tangent(points), axis=-2))

    def centre(self, points: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        return self.midpoint(points, weights)

    def coordinates(self, tangent: tf.Tensor) -> tf.Tensor:
        return tf.convert_to_tensor(tangent)

    def from_coordinates(self, coordinates: tf.Tensor) -> tf.Tensor:
        return tf.convert_to_tensor(coordinates)

    def largest_radius(self, dtype: str) -> float:
        return math.sqrt(np.finfo(dtype).max) / 2

    def riemannian_gradient(
        self, tangent: tf.Tensor, gradient: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        return gradient

    def geodesic_step(
        self, tangent: tf.Tensor, vectors: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        return tangent + vectors

    polar_step = geodesic_step


EUCLIDEAN = Euclidean()
