from collections.abc import Sequence

import keras
import tensorflow as tf

from hypkeras.geometry import inner_product
from hypkeras.layers.precise_layer import PreciseLayer


@keras.saving.register_keras_serializable("hypkeras")
class PolarInnerProduct(PreciseLayer):
    """The paper's score `r_a r_b cos θ` `(...)` of polar points `[a, b]` `(..., 1 + dim)`.

    As in every layer here, a `dtype` policy of half precision is computed in float32.
    """

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        a, b = self.widened(*inputs)
        return inner_product(a, b)
