from __future__ import annotations

from collections.abc import Sequence

import keras
import tensorflow as tf

from hypkeras.geometry import inner_product


@keras.saving.register_keras_serializable("hypkeras")
class PolarInnerProduct(keras.layers.Layer):
    """The paper's score, `r_a r_b cos θ`, of two tensors of points `[a, b]` that broadcast."""

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        return inner_product(*inputs)
