import math
from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry.space import space_of


class DivergenceError(FloatingPointError, ValueError):
    """Training left the numbers that the model's dtype can hold."""


class DivergenceGuard(keras.callbacks.Callback):
    """Raises after an epoch that leaves NaN, infinity or an unmeasurably far point.

    Every model in `hypkeras.models` adds it to `fit` by itself.
    """

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        loss = float((logs or {}).get("loss", 0))
        if not (math.isfinite(loss) and all(map(_is_sound, self.model.trainable_weights))):
            raise DivergenceError(
                f"Training diverged in epoch {epoch + 1}, with loss {loss:.3g}. Lower the learning "
                "rate, and check that the data has no NaN and no id beyond the model's rows."
            )


def _is_sound(weight: keras.Variable) -> bool:
    if space := space_of(weight):
        squared = tf.einsum("ij,ij->i", weight.value, weight.value)
        return bool(tf.reduce_all(squared < space.largest_radius(weight.dtype) ** 2))
    return bool(tf.reduce_all(tf.math.is_finite(weight.value)))
