from typing import Any

import keras
import tensorflow as tf

from hypkeras.layers.table import Table


@keras.saving.register_keras_serializable("hypkeras")
class NodeBias(Table):
    """One learned number per id: ids `(...)` to biases `(...)`.

    A bias takes up how common a node is, which leaves its position to say where it belongs.

    Args:
        input_dim: The number of ids.
        initializer: An initializer, or an array `(input_dim, 1)`.
    """

    default_initializer = "zeros"

    def __init__(self, input_dim: int, initializer: Any = "zeros", **kwargs: Any) -> None:
        super().__init__(input_dim, 1, initializer, weight_name="bias", **kwargs)

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.squeeze(self.rows(ids), axis=-1)

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return input_shape
