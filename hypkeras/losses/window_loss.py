from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_count, check_positive
from hypkeras.losses.softplus import softplus


@keras.saving.register_keras_serializable("hypkeras")
class WindowLoss(keras.losses.Loss):
    """The skip-gram loss of whole walks, per step, on the logits of `layers.WalkScore`.

    `y_pred` is `(walks, length, 2 * length)`, and `y_true` is `(walks, length)`. It numbers the
    stretches of each walk, which starts afresh wherever it meets a sink; only steps of one
    stretch count as context.

    Args:
        window: How many steps apart a pair may be. As in word2vec, weight falls with the gap.
        negatives: The total weight of the negatives, where the true contexts weigh 1.
    """

    def __init__(self, window: int = 5, negatives: float = 5.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.window = check_count("window", window)
        self.negatives = check_positive("negatives", negatives)

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        length = keras.ops.shape(y_pred)[1]
        # Both halves go through one elementwise pass, which XLA fuses.
        is_negative = tf.range(2 * length) >= length
        sign = tf.cast(tf.where(is_negative, 1, -1), y_pred.dtype)
        terms = tf.cast(self.pair_weights(length), y_pred.dtype) * softplus(sign * y_pred)
        in_one_stretch = y_true[:, :, None] == tf.tile(y_true, [1, 2])[:, None]
        counted = in_one_stretch | is_negative
        # Masking last stops XLA from pulling the logarithms into a much slower reduction kernel.
        return tf.reduce_sum(tf.where(counted, terms, 0), axis=[1, 2])

    def pair_weights(self, length: int | tf.Tensor) -> tf.Tensor:
        """`(length, 2 * length)`: for each step, its contexts and then its negatives."""
        steps = tf.range(length, dtype=tf.float64)
        gap = tf.abs(steps[:, None] - steps)
        contexts = tf.nn.relu(self.window + 1 - gap) * tf.sign(gap)
        negatives = tf.ones_like(contexts)
        contexts /= tf.reduce_sum(contexts)
        negatives *= self.negatives / tf.reduce_sum(negatives)
        return tf.concat([contexts, negatives], axis=1)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "window": self.window, "negatives": self.negatives}
