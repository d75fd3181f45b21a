from __future__ import annotations

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_count, check_positive
from hypkeras.losses.softplus import softplus


@keras.saving.register_keras_serializable("hypkeras")
class WindowLoss(keras.losses.Loss):
    """The skip-gram loss of whole walks, per step, on the logits of `layers.WalkScore`.

    `y_true` is `(walks, length)`. It numbers the stretches of each row, which starts afresh
    wherever a walk meets a sink; only steps of one stretch count as context.

    Args:
        window: How many steps apart a pair may be. As in word2vec, weight falls with the gap.
        negatives: The total weight of the negatives, where the true contexts weigh 1.
    """

    def __init__(self, window: int = 5, negatives: float = 5.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.window = check_count("window", window)
        self.negatives = check_positive("negatives", negatives)

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        length = y_pred.shape[1]
        gap = abs(np.arange(length)[:, None] - np.arange(length))
        near = np.maximum(self.window + 1 - gap, 0) * (gap > 0)
        near = near * length / near.sum()
        # Both halves go through one elementwise pass, which XLA fuses.
        weights = np.hstack([near, np.full_like(near, self.negatives / length)])
        is_negative = np.arange(2 * length) >= length
        counted = (y_true[:, :, None] == tf.tile(y_true, [1, 2])[:, None]) | is_negative
        sign = tf.constant(np.where(is_negative, 1, -1), y_pred.dtype)
        terms = tf.constant(weights / length, y_pred.dtype) * softplus(sign * y_pred)
        # Masking last stops XLA from pulling the logarithms into a much slower reduction kernel.
        return tf.reduce_sum(tf.where(counted, terms, 0), axis=[1, 2])

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "window": self.window, "negatives": self.negatives}
