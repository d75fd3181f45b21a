"""What an exported parametric map answers."""

from __future__ import annotations

import keras
import tensorflow as tf

from hypkeras.geometry import Space
from hypkeras.serving.placement import to_output


class EncoderService(tf.Module):
    def __init__(self, model: keras.Model, rows: tf.TensorSpec, space: Space) -> None:
        super().__init__()

        def transform(x: tf.Tensor) -> dict[str, tf.Tensor]:
            x = tf.debugging.check_numerics(x, "The rows must be finite.")
            return {"points": to_output(model(x), space)}

        self.weights = [variable.value for variable in model.variables]
        self.transform = tf.function(transform, [rows])

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        return {"transform": self.transform}
