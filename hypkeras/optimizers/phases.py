from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_positive


@keras.saving.register_keras_serializable("hypkeras")
class Phases(keras.optimizers.schedules.LearningRateSchedule):
    """A schedule, for a rate or an exaggeration, that changes by a constant factor in each phase.

    Args:
        steps: Where the phases meet, in rising order. It is level before and after them.
        values: Its value at each of those steps.
    """

    def __init__(self, steps: Sequence[float], values: Sequence[float]) -> None:
        self.steps = [float(step) for step in steps]
        self.values = [check_positive("values", value) for value in values]
        if len(steps) != len(values) or len(steps) < 2 or (np.diff(steps) <= 0).any():
            raise ValueError(f"`steps` must rise, one for each value. Received: {steps}, {values}")

    def __call__(self, step: Any) -> tf.Tensor:
        passed = (tf.cast(step, tf.float32) - self.steps[:-1]) / np.diff(self.steps)
        change = tf.reduce_sum(tf.clip_by_value(passed, 0, 1) * np.diff(np.log(self.values)))
        return self.values[0] * tf.exp(change)

    def get_config(self) -> dict[str, Any]:
        return {"steps": self.steps, "values": self.values}
