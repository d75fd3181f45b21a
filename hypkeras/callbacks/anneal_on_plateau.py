import math
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_count

LEAST_GAIN = 0.045  # below this, twice the epochs hardly raise a classifier's score
_ANNEALED_SHARE = 1 / 3  # of all the epochs
_LAST_RATE_SHARE = 0.02


class AnnealOnPlateau(keras.callbacks.Callback):
    """Early stopping that needs no labels, and lowers the learning rate before it stops.

    The rate is held while training helps: until the second half of the epochs so far has lowered
    the loss by less than `least_gain`. It then falls in a straight line, over half as many epochs
    again. Give the one object to `fit` both among its `callbacks` and as its `annealing`.

    Args:
        epochs: The most to train for, the annealing included.
        steps_per_epoch: The number of batches in an epoch.
        least_gain: A share of the loss. `None` trains for all the `epochs`.

    Attributes:
        epochs: The number that training will end at, as far as is known yet.
    """

    def __init__(
        self, epochs: int, steps_per_epoch: int, least_gain: float | None = LEAST_GAIN
    ) -> None:
        super().__init__()
        self.epochs = check_count("epochs", epochs, least=0)
        self.steps_per_epoch = check_count("steps_per_epoch", steps_per_epoch)
        self.least_gain = least_gain
        self._epoch_losses: list[float] = []
        self._last_step = tf.Variable(float(epochs * steps_per_epoch), trainable=False)

    def __call__(self, step: tf.Tensor) -> tf.Tensor:
        """The factor for the learning rate at a `step`."""
        share_left = 1 - tf.cast(step, tf.float32) / self._last_step
        return tf.clip_by_value(share_left / _ANNEALED_SHARE, _LAST_RATE_SHARE, 1)

    def record(self, loss: float) -> None:
        """Count an epoch's `loss`. To resume a run, record those of its finished epochs."""
        self._epoch_losses.append(loss)
        done = len(self._epoch_losses)
        if self.least_gain is None or done < 2:
            return
        if loss > (1 - self.least_gain) * self._epoch_losses[done // 2 - 1]:
            self.epochs = min(self.epochs, math.ceil(round(done / (1 - _ANNEALED_SHARE), 6)))
            self._last_step.assign(self.epochs * self.steps_per_epoch)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.record(logs["loss"])
        self.params["epochs"] = min(self.params["epochs"], self.epochs)  # for progress bars
        self.model.stop_training |= len(self._epoch_losses) >= self.epochs
