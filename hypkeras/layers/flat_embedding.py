from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_count
from hypkeras.layers.table import Table


@keras.saving.register_keras_serializable("hypkeras")
class FlatEmbedding(Table):
    """Turns ids `(...)` into plain coordinates `(..., dim)`.

    Args:
        input_dim: The number of ids.
        dim: The number of coordinates.
        initializer: An initializer, or an array `(input_dim, dim)`.
    """

    def __init__(
        self, input_dim: int, dim: int = 2, initializer: Any = "random_normal", **kwargs: Any
    ) -> None:
        dim = check_count("dim", dim)
        super().__init__(input_dim, dim, initializer, weight_name="coordinates", **kwargs)
        self.dim = dim

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return self.rows(ids)

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape, self.dim)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "dim": self.dim}
