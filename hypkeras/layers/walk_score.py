from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_choice, check_positive
from hypkeras.geometry import GEOMETRIES, Geometry, product_factors


@keras.saving.register_keras_serializable("hypkeras")
class WalkScore(keras.layers.Layer):
    """Scores each step of a walk against its own walk and against the next walk in the batch.

    The logit of a pair is `b_i + b_j - sharpness * log cosh d`; in flat space `1 + d² / 2`
    stands for `cosh d`. The next walk supplies the negatives, so they cost no extra rows.

    Inputs are `[points, biases]`, shaped `(walks, length, 1 + dim)` and `(walks, length)`.
    The output is `(walks, length, 2 * length)`, own walk first.
    """

    def __init__(
        self, sharpness: float = 3.0, geometry: Geometry = "hyperbolic", **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        check_choice("geometry", geometry, GEOMETRIES)
        self.sharpness = check_positive("sharpness", sharpness)
        self.geometry = geometry

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        points, biases = inputs
        # Folded into the factors, the biases cost nothing per pair, forwards or backwards.
        scale = tf.exp(-biases / self.sharpness)[..., None]
        left, right = (scale * factor for factor in product_factors(points, self.geometry))
        right = tf.concat([right, tf.concat([right[1:], right[:1]], axis=0)], axis=1)
        product = tf.matmul(left, right, transpose_b=True)
        # Far from the origin, rounding can take the product of close points below zero.
        return -self.sharpness * tf.math.log(tf.maximum(product, 1e-6))

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.sharpness, "geometry": self.geometry}
