"""What the layers that keep one row per id have in common."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_count
from hypkeras.basics.keras_workarounds import gather_rows
from hypkeras.layers.precise_layer import PreciseLayer


class Table(PreciseLayer):
    """Looks ids up in `self.table`, so that a gradient names only the rows that were used."""

    default_initializer = "random_normal"

    def __init__(
        self, input_dim: int, width: int, initializer: Any, weight_name: str, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.input_dim = check_count("input_dim", input_dim)
        shape = (self.input_dim, width)
        starting = _as_initializer(initializer, shape)
        self.table = self.add_weight(name=weight_name, shape=shape, initializer=starting)
        # Keeping one that holds data would put that data in every saved model, and loading
        # would work the start out again only to overwrite it.
        holds_data = getattr(starting, "holds_data", False)
        self.initializer = keras.initializers.get(
            self.default_initializer if holds_data else starting
        )
        self.built = True

    def rows(self, ids: tf.Tensor) -> tf.Tensor:
        """The stored rows `(..., width)` of `ids` `(...)`."""
        return gather_rows(self.table, tf.cast(ids, tf.int32))

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "trainable": bool(self.trainable_weights),
            "input_dim": self.input_dim,
            "initializer": keras.initializers.serialize(self.initializer),
        }


class _GivenValues(keras.initializers.Initializer):
    holds_data = True

    def __init__(self, values: np.ndarray) -> None:
        self.values = values

    def __call__(self, shape: tuple[int, ...], dtype: str | None = None) -> tf.Tensor:
        return tf.constant(self.values.astype(dtype, copy=False))


def _as_initializer(initializer: Any, shape: tuple[int, int]) -> Any:
    if not hasattr(initializer, "shape"):
        return keras.initializers.get(initializer)
    values = np.asarray(initializer)
    if values.shape != shape:
        raise ValueError(f"An `initializer` array must have shape {shape}, not {values.shape}.")
    return _GivenValues(values)
