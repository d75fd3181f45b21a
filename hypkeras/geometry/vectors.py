"""Arithmetic along the last axis. Results keep that axis, so that they broadcast."""

import numpy as np
import tensorflow as tf

_LEAST_SQUARE = 1e-24


def join(*parts: tf.Tensor) -> tf.Tensor:
    return tf.concat(parts, axis=-1)


def dot(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(a * b, axis=-1, keepdims=True)


def squared_length(vectors: tf.Tensor) -> tf.Tensor:
    """Never quite zero, so that it can be divided by."""
    return dot(vectors, vectors) + _LEAST_SQUARE


def versine(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
    """`1 - cos θ` between unit vectors, exact for small angles."""
    chord = a - b
    return dot(chord, chord) / 2


def at_least_float32(values: tf.Tensor) -> tf.Tensor:
    """In float16, distances overflow from radius 6; in bfloat16 they have two digits."""
    values = tf.convert_to_tensor(values)
    return values if values.dtype == tf.float64 else tf.cast(values, tf.float32)


def length_and_direction(vectors: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    vectors = at_least_float32(vectors)
    # A zero vector has no direction. Nudging it along the first axis gives it one, and lets the
    # chain rule find the true gradient there. The nudge's square must not underflow.
    tiny = float(np.finfo(vectors.dtype.as_numpy_dtype).tiny) ** 0.4
    nudge = tf.constant([2 * tiny] + [0] * (vectors.shape[-1] - 1), vectors.dtype)
    vectors += tf.cast(dot(vectors, vectors) < tiny**2, vectors.dtype) * nudge
    length = tf.sqrt(dot(vectors, vectors))
    return length, vectors / length


def any_length_and_direction(vectors: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Also of vectors whose square is too large for their dtype."""
    scale = tf.stop_gradient(1 + tf.reduce_max(tf.abs(vectors), axis=-1, keepdims=True))
    length, direction = length_and_direction(vectors / scale)
    return length * scale, direction
