from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry.points import checked, to_tangent
from hypkeras.layers.precise_layer import PreciseLayer


@keras.saving.register_keras_serializable("hypkeras")
class ToTangent(PreciseLayer):
    """Turns polar points `(..., 1 + dim)` into vectors `(..., dim)`, `radius * direction`."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_masking = True

    def call(self, points: tf.Tensor) -> tf.Tensor:
        (points,) = self.widened(points)
        return to_tangent(checked(points))

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape[:-1], input_shape[-1] - 1)
