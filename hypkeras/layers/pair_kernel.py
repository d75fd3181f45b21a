from __future__ import annotations

import math
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_choice, check_positive
from hypkeras.geometry import GEOMETRIES, Geometry, from_tangent, to_poincare


@keras.saving.register_keras_serializable("hypkeras")
class PairKernel(keras.layers.Layer):
    """Turns `(count, dim)` positions into the log-similarity of every pair, `(count, count)`.

    The kernel is `(1 + s / tail) ** -tail`, where `s` is the squared distance in units of `width`.
    `losses.KLDivergence` normalises it. Hyperbolic positions are `radius * direction`, and their
    `s` uses the chord `2 sinh(d / 2)` for the distance; docs/maps.md says why.

    Args:
        tail: 1 is t-SNE, less is a heavier tail, and `math.inf` is SNE's Gaussian.
    """

    def __init__(
        self, tail: float = 1.0, geometry: Geometry = "euclidean", width: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        check_choice("geometry", geometry, GEOMETRIES)
        self.tail = tail if tail == math.inf else check_positive("tail", tail)
        self.geometry, self.width = geometry, check_positive("width", width)
        self.built = True

    @property
    def curved(self) -> bool:
        return self.geometry == "hyperbolic"

    def coordinates(self, positions: tf.Tensor) -> tf.Tensor:
        """Positions as `hypkeras.forces` takes them; curved ones end in a column of scales."""
        unit = self.width * (1 if self.tail == math.inf else math.sqrt(self.tail))
        if not self.curved:
            return positions if unit == 1 else positions / unit
        points = from_tangent(positions)
        return tf.concat([to_poincare(points) * (2 / unit), (1 + tf.cosh(points[..., :1])) / 2], -1)

    def between(self, a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        """The log-similarity of positions that broadcast."""
        first, second = (tf.unstack(self.coordinates(part), axis=-1) for part in (a, b))
        scale = first.pop() * second.pop() if self.curved else 1.0
        spread = scale * sum(tf.square(x - y) for x, y in zip(first, second, strict=True))
        return self._profile(spread)

    def call(self, positions: tf.Tensor) -> tf.Tensor:
        if self.curved or positions.shape[-1] <= 4:
            return self.between(positions[:, None], positions[None])
        # Axis by axis is exact, but for many axes one product is far cheaper.
        centred = self.coordinates(positions - tf.reduce_mean(positions, axis=0))
        lengths = tf.reduce_sum(tf.square(centred), axis=-1)
        products = tf.matmul(centred, centred, transpose_b=True)
        return self._profile(tf.nn.relu(lengths[:, None] + lengths - 2 * products))

    def _profile(self, spread: tf.Tensor) -> tf.Tensor:
        return -spread if self.tail == math.inf else -self.tail * tf.math.log(1 + spread)

    def get_config(self) -> dict[str, Any]:
        own = {"tail": self.tail, "geometry": self.geometry, "width": self.width}
        return {**super().get_config(), **own}
