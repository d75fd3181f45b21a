"""Keeping gradients moderate at the origin, where the least move turns a direction right round."""

from collections.abc import Callable
from functools import cache

import tensorflow as tf

from hypkeras.geometry import split
from hypkeras.geometry.vectors import join

# A direction's gradient grows as 1 / radius. From this radius out it is left exact.
_CALM_RADIUS = 0.1
# Further in it may reach this length. A loss that is smooth at the origin, as any function of
# distances is, stays below it, and so keeps its exact gradient.
_STEEPEST_TURN = 10.0


def moderated(points: tf.Tensor) -> tf.Tensor:
    """The same `points`. Every layer that gives out points passes them through this."""
    width = points.shape[-1]
    rows = _traced(width, points.dtype)(tf.reshape(points, [-1, width]))
    return tf.ensure_shape(tf.reshape(rows, tf.shape(points)), points.shape)


@cache
def _traced(width: int, dtype: tf.DType) -> Callable:
    # TensorFlow never frees a graph that has a custom gradient in it, so this one has its own.
    signature = [tf.TensorSpec([None, width], dtype)]
    return tf.function(_with_moderate_gradient, signature, autograph=False)


@tf.custom_gradient
def _with_moderate_gradient(points: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    def gradient(upstream: tf.Tensor) -> tf.Tensor:
        radius, _ = split(points)
        outward, turn = split(upstream)
        turn_length = tf.norm(turn, axis=-1, keepdims=True)
        allowed = radius * tf.maximum(turn_length / _CALM_RADIUS, _STEEPEST_TURN)
        share = tf.math.divide_no_nan(allowed, tf.maximum(turn_length, allowed))
        return join(outward, turn * share)

    return tf.identity(points), gradient
