"""What layers, optimizers and searches ask of a geometry."""

from abc import ABC, abstractmethod
from typing import ClassVar

import keras
import numpy as np
import tensorflow as tf

from hypkeras.geometry.points import split
from hypkeras.geometry.vectors import versine

# Products in float64 reach e^150. Scaling them by this much brings them into float32's range.
_FLOAT64_PRODUCT_SCALE = 1e-30
_LARGEST_PRODUCT = 1e35  # a little short of where float32 overflows


class Space(ABC):
    """Hyperbolic or Euclidean space, on polar points `(..., 1 + dim)`. Get one with `get`.

    Wherever a user names a `geometry`, the code behind it asks one of these. The methods do what
    the functions of the same names in `hypkeras.geometry` do, but trust their input.

    Attributes:
        name: `"hyperbolic"` or `"euclidean"`.
        curved: Whether the space is drawn in the Poincaré ball.
        tangent_metric: The `metric` of maps that gives distances between its tangent vectors.
        coordinate_metric: The one that gives distances between its `coordinates`.
    """

    name: ClassVar[str]
    curved: ClassVar[bool]
    tangent_metric: ClassVar[str]
    coordinate_metric: ClassVar[str]

    def __repr__(self) -> str:
        return f"<{self.name} space>"

    @abstractmethod
    def circle_radius(self, radius: tf.Tensor) -> tf.Tensor:
        """The circumference, over 2π, of a circle of this `radius`."""

    @abstractmethod
    def radius_of_circle(self, circle_radius: tf.Tensor) -> tf.Tensor:
        """The inverse of `circle_radius`."""

    def separation(self, a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        """`cosh d - 1` between the points `a` and `b`; in flat space `d² / 2`."""
        radius_a, direction_a = split(a)
        radius_b, direction_b = split(b)
        radial = 2 * tf.square(self.circle_radius((radius_a - radius_b) / 2))
        reach = self.circle_radius(radius_a) * self.circle_radius(radius_b)
        return tf.squeeze(radial + reach * versine(direction_a, direction_b), axis=-1)

    def distance(self, a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        """The length of the geodesic between the points `a` and `b`."""
        return self.separation_to_distance(self.separation(a, b))

    def separation_to_distance(self, separations: tf.Tensor) -> tf.Tensor:
        """The distances that have these `separations`."""
        # The square root has no slope at zero, so zeros go round it.
        coincide = separations <= 0
        half_chord = tf.sqrt(tf.where(coincide, tf.ones_like(separations), separations / 2))
        half_chord = tf.where(coincide, tf.zeros_like(half_chord), half_chord)
        return 2 * self.radius_of_circle(half_chord)

    @abstractmethod
    def product_factors(self, points: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """For `points`, vectors with `left(a) · right(b) = 1 + separation(a, b)`."""

    @abstractmethod
    def pair_features(self, tangent: tf.Tensor) -> tf.Tensor:
        """For `tangent` vectors, rows `(growth, shrinkage, reach, *axes)` for compiled loops.

        With them `2 (1 + separation)` has no cancellation and no function to evaluate: it is
        `growth_a shrinkage_b + shrinkage_a growth_b + reach_a reach_b |axes_a - axes_b|²`.
        """

    @abstractmethod
    def far_distances(self, left: tf.Tensor, right: tf.Tensor) -> tf.Tensor:
        """From factors `left` and `right`, all pairs' distances less a constant; good if far."""

    @abstractmethod
    def recentre(self, points: tf.Tensor, centre: tf.Tensor) -> tf.Tensor:
        """The `points` after the translation that takes `centre` to the origin."""

    @abstractmethod
    def translate(self, points: tf.Tensor, offset: tf.Tensor) -> tf.Tensor:
        """The `points` after the translation that takes the origin to `offset`.

        That is given as `circle_radius(radius) * direction`, in which the result is smooth.
        """

    @abstractmethod
    def midpoint(self, points: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        """The point with the least sum of `weights` times separations from `points`."""

    @abstractmethod
    def centre(self, points: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        """A middle of `points` by their `weights` that the few farthest do not rule."""

    @abstractmethod
    def coordinates(self, tangent: tf.Tensor) -> tf.Tensor:
        """What is drawn for `tangent` vectors: Poincaré coordinates, or if flat the vectors."""

    @abstractmethod
    def from_coordinates(self, coordinates: tf.Tensor) -> tf.Tensor:
        """The tangent vectors that have these `coordinates`."""

    @abstractmethod
    def largest_radius(self, dtype: str) -> float:
        """The radius past which the distance between two points overflows `dtype`."""

    @abstractmethod
    def riemannian_gradient(
        self, tangent: tf.Tensor, gradient: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        """The vectors of steepest ascent, from a `gradient` with respect to `tangent` vectors.

        Like the two steps, this treats a curved space as if it had curvature `-curvature`.
        """

    @abstractmethod
    def geodesic_step(
        self, tangent: tf.Tensor, vectors: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        """New `tangent` vectors, after following `vectors` along geodesics at this `curvature`."""

    @abstractmethod
    def polar_step(
        self, tangent: tf.Tensor, vectors: tf.Tensor, curvature: float = 1.0
    ) -> tf.Tensor:
        """New `tangent` vectors, after the paper's move by `vectors` at this `curvature`."""


def space_of(weight: keras.Variable) -> Space | None:
    """The space of a table of points, which its layer has tagged; `None` for any other weight."""
    return getattr(weight, "space", None)


def log_products(left: tf.Tensor, right: tf.Tensor, least: tf.Tensor | float = 1.0) -> tf.Tensor:
    """`log cosh d` `(..., m, n)` in float32, from the `product_factors` of `m` and `n` points.

    Far out, rounding can take a product below its `least` true value, and even below zero.
    """
    scale = _FLOAT64_PRODUCT_SCALE if left.dtype == tf.float64 else 1.0
    # Only the product needs the points' precision, and float32 logarithms are much faster.
    products = tf.cast(tf.matmul(left * scale, right, transpose_b=True), tf.float32)
    # XLA's own clipping may turn the NaN of a refused point into a number.
    least = tf.cast(least, tf.float32) * scale
    products = tf.where(products < least, least, products)
    products = tf.where(products > _LARGEST_PRODUCT, _LARGEST_PRODUCT, products)
    return tf.math.log(products) - float(np.log(scale))
