"""What the layers that keep one row per id have in common."""

from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_count


class Table(keras.layers.Layer):
    """Looks ids up in `self.table`, so that a gradient names only the rows that were used."""

    table: keras.Variable

    def __init__(self, input_dim: int, **kwargs: Any) -> None:
        # Casting float ids to a half-precision compute dtype would round them.
        kwargs.setdefault("autocast", False)
        super().__init__(**kwargs)
        self.input_dim = check_count("input_dim", input_dim)

    def rows(self, ids: tf.Tensor) -> tf.Tensor:
        ids = tf.cast(ids, tf.int32)
        # `keras.ops.take` would copy the whole table on every call outside XLA.
        rows = tf.gather(self.table.value, ids)
        # TensorFlow refuses an id out of range, but XLA quietly takes the nearest row instead.
        known = tf.expand_dims((ids >= 0) & (ids < self.input_dim), -1)
        return rows + tf.cast(tf.where(known, 0.0, float("nan")), rows.dtype)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "input_dim": self.input_dim}
