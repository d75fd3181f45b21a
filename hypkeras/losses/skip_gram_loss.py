import keras
import tensorflow as tf


@keras.saving.register_keras_serializable("hypkeras")
class SkipGramLoss(keras.losses.Loss):
    """The paper's loss for one pair: `-log σ(u_true) - Σ log σ(-u_negative)`.

    `y_pred` holds the scores `u`, `(pairs, 1 + negatives)`. `y_true` has the same shape, and is 1
    for the true context and 0 for a negative.
    """

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        return tf.reduce_sum(tf.nn.softplus((1 - 2 * y_true) * y_pred), axis=-1)
