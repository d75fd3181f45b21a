import keras
import tensorflow as tf

# In squared kernel widths. It keeps the gradient small while a young map is still a speck.
_LEAST_VARIANCE = 25.0


@keras.saving.register_keras_serializable("hypkeras")
class DistanceCorrelation(keras.losses.Loss):
    """One less the correlation between a batch's distances in the data and those in the map.

    `y_true` and `y_pred` have any one shape. `y_pred` is in widths of the map's kernel, and
    `y_true` may be on any scale, or be ranks.
    """

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        given = y_true - tf.reduce_mean(y_true)
        shown = y_pred - tf.reduce_mean(y_pred)
        variances = tf.reduce_mean(given**2) * (tf.reduce_mean(shown**2) + _LEAST_VARIANCE)
        return 1 - tf.reduce_mean(given * shown) * tf.math.rsqrt(variances + 1e-20)
