from __future__ import annotations

import keras
import tensorflow as tf

from hypkeras.losses.softplus import softplus


@keras.saving.register_keras_serializable("hypkeras")
class RankingLoss(keras.losses.Loss):
    """For each anchor, the mean softmax loss of each neighbour against the non-neighbours.

    `y_pred` holds logits. `y_true` is an edge's weight, 0 for no edge, or -1 to pass a pair over.
    """

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        negatives = tf.reduce_logsumexp(tf.where(y_true == 0, y_pred, -1e4), -1, keepdims=True)
        weights = tf.nn.relu(y_true)
        terms = tf.where(y_true > 0, weights * softplus(negatives - y_pred), 0)
        edges = tf.reduce_sum(tf.sign(weights), axis=-1)
        return tf.reduce_sum(terms, axis=-1) / tf.maximum(edges, 1)
