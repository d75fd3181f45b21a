from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_count
from hypkeras.layers.table import Table


@keras.saving.register_keras_serializable("hypkeras")
class FlatEmbedding(Table):
    """Turns ids `(...)` into plain coordinates `(..., dim)`."""

    def __init__(
        self, input_dim: int, dim: int = 2, initializer: Any = "random_normal", **kwargs: Any
    ) -> None:
        super().__init__(input_dim, **kwargs)
        self.dim = check_count("dim", dim)
        self.initializer = keras.initializers.get(initializer)
        self.table = self.add_weight(
            name="coordinates", shape=(self.input_dim, self.dim), initializer=self.initializer
        )
        self.built = True

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return self.rows(ids)

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape, self.dim)

    def get_config(self) -> dict[str, Any]:
        initializer = keras.initializers.serialize(self.initializer)
        return {**super().get_config(), "dim": self.dim, "initializer": initializer}
