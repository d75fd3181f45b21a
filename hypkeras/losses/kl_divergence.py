from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf


@keras.saving.register_keras_serializable("hypkeras")
class KLDivergence(keras.losses.Loss):
    """The exact `KL(P || Q)` of neighbour embedding, in plain differentiable tensor code.

    `y_true` is `P`, `(count, count)` with a zero diagonal. `y_pred` holds log-similarities, as
    from `layers.PairKernel`, which are normalised over distinct pairs to give `Q`.

    Args:
        conditional: Normalise each row by itself and add up the rows' divergences, as SNE does.
    """

    def __init__(self, conditional: bool = False, reduction: str = "sum", **kwargs: Any) -> None:
        super().__init__(reduction=reduction, **kwargs)
        self.conditional = conditional

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        rows = tf.range(tf.shape(y_pred)[0])
        others = tf.where(rows[:, None] == rows, y_pred.dtype.min, y_pred)
        log_q = y_pred - tf.reduce_logsumexp(others, 1 if self.conditional else None, keepdims=True)
        return tf.reduce_sum(tf.math.xlogy(y_true, y_true) - y_true * log_q, axis=1)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "conditional": self.conditional}
