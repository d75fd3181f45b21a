from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.optimizers.row_optimizer import RowOptimizer


@keras.saving.register_keras_serializable("hypkeras")
class GainsMomentum(RowOptimizer):
    """t-SNE's descent: momentum, and a gain for each coordinate (Jacobs' delta-bar-delta).

    Args:
        learning_rate: A number or a schedule.
        momentum: The share of its last step that a coordinate takes again.
        gain_step: What a gain grows by while its coordinate is still moving downhill.
        gain_decay: What it is multiplied by otherwise.
        longest_step: The most that a coordinate moves at once, so that no point is flung away.
    """

    def __init__(
        self,
        learning_rate: Any = 200.0,
        momentum: float = 0.9,
        gain_step: float = 0.3,
        gain_decay: float = 0.9,
        longest_step: float = 5.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.momentum = momentum
        self.gain_step = gain_step
        self.gain_decay = gain_decay
        self.longest_step = longest_step

    def build(self, variables: Sequence[keras.Variable]) -> None:
        if self.built:
            return
        super().build(variables)
        self._velocities = [self.add_variable_from_reference(one, "velocity") for one in variables]
        self._gains = [self.add_variable_from_reference(one, "gain", "ones") for one in variables]

    def step(
        self, gradient: tf.Tensor, rate: tf.Tensor, index: int, rows: tf.Tensor | None
    ) -> tf.Tensor:
        velocities, gains = self._velocities[index].value, self._gains[index].value
        velocity, gain = self.read(velocities, rows), self.read(gains, rows)
        is_downhill = gradient * velocity < 0
        gain = tf.where(is_downhill, gain + self.gain_step, gain * self.gain_decay)
        velocity = self.momentum * velocity - rate * gain * gradient
        velocity = tf.clip_by_value(velocity, -self.longest_step, self.longest_step)
        self.write(gains, rows, gain)
        self.write(velocities, rows, velocity)
        return velocity

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "momentum": self.momentum,
            "gain_step": self.gain_step,
            "gain_decay": self.gain_decay,
            "longest_step": self.longest_step,
        }
