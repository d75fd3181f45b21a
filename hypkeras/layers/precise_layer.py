"""What every layer here has in common."""

from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.precision import full_precision


class PreciseLayer(keras.layers.Layer):
    """Computes in float32 or better whatever the dtype policy, and never narrows its input."""

    def __init__(self, dtype: Any = None, **kwargs: Any) -> None:
        kwargs.setdefault("autocast", False)
        super().__init__(dtype=full_precision(dtype), **kwargs)

    def widened(self, *tensors: tf.Tensor) -> list[tf.Tensor]:
        """The tensors in one dtype: float64 if the layer or any of them has it."""
        is_double = any(tensor.dtype == "float64" for tensor in tensors)
        return [tf.cast(tensor, "float64" if is_double else self.dtype) for tensor in tensors]
