from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_choice, check_positive
from hypkeras.geometry import GEOMETRIES, Geometry, product_factors


@keras.saving.register_keras_serializable("hypkeras")
class BlockScore(keras.layers.Layer):
    """The logit `-sharpness * log cosh d` of every pair from two sets of points `[a, b]`.

    `(..., m, 1 + dim)` and `(..., n, 1 + dim)` give `(..., m, n)`, in float32. In flat space
    `1 + d² / 2` stands for `cosh d`.
    """

    def __init__(
        self, sharpness: float = 1.0, geometry: Geometry = "hyperbolic", **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        check_choice("geometry", geometry, GEOMETRIES)
        self.sharpness = check_positive("sharpness", sharpness)
        self.geometry = geometry

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        a, b = inputs
        left, right = product_factors(a, self.geometry)[0], product_factors(b, self.geometry)[1]
        # Only the product needs the points' precision, and float32 logarithms are much faster.
        # Scaling first lets float32 reach distances of 150.
        product = tf.cast(tf.matmul(left * 1e-30, right, transpose_b=True), tf.float32)
        product = tf.clip_by_value(product, 1e-30, 1e35)
        return -self.sharpness * (tf.math.log(product) - float(np.log(1e-30)))

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.sharpness, "geometry": self.geometry}
