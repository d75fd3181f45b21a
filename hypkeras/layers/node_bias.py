from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

from hypkeras.layers.table import Table


@keras.saving.register_keras_serializable("hypkeras")
class NodeBias(Table):
    """One learned number per id, starting at zero: ids `(...)` to biases `(...)`.

    A bias takes up how common a node is, which leaves its position to say where it belongs.
    """

    def __init__(self, input_dim: int, **kwargs: Any) -> None:
        super().__init__(input_dim, **kwargs)
        self.table = self.add_weight(name="bias", shape=(self.input_dim, 1), initializer="zeros")
        self.built = True

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.squeeze(self.rows(ids), -1)

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return input_shape
