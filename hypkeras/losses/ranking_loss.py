import keras
import tensorflow as tf

from hypkeras.losses.softplus import softplus

_NEVER = -1e4  # a logit whose exponential is zero, but whose gradient is still finite


@keras.saving.register_keras_serializable("hypkeras")
class RankingLoss(keras.losses.Loss):
    """For each anchor, the mean softmax loss of each neighbour against the non-neighbours.

    `y_pred` holds logits `(..., anchors, candidates)`. `y_true` has the same shape, and is an
    edge's weight, 0 for no edge, or -1 to pass a pair over.
    """

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        non_edges = tf.where(y_true == 0, y_pred, _NEVER)
        rivals = tf.reduce_logsumexp(non_edges, axis=-1, keepdims=True)
        weights = tf.nn.relu(y_true)
        terms = tf.where(y_true > 0, weights * softplus(rivals - y_pred), 0)
        edge_count = tf.reduce_sum(tf.sign(weights), axis=-1)
        return tf.reduce_sum(terms, axis=-1) / tf.maximum(edge_count, 1)
