"""Gaussian neighbour probabilities of a given perplexity, in tensor operations."""

import math

import tensorflow as tf

_TOLERANCE = 1e-4
_MOST_ROUNDS = 60


def calibrate(squared: tf.Tensor, perplexity: float) -> tf.Tensor:
    """Rows of `p_{j|i}` from rows of squared distances to the neighbours, at any scale.

    An infinite distance marks a missing neighbour. Where more neighbours tie for nearest than
    the perplexity allows, they share the probability equally.
    """
    present = tf.math.is_finite(squared)
    excess = tf.where(present, squared - tf.reduce_min(squared, 1, keepdims=True), 0)
    excess = tf.math.divide_no_nan(excess, tf.reduce_max(excess, 1, keepdims=True))
    excess, present = tf.cast(excess, tf.float32), tf.cast(present, tf.float32)
    zero = tf.zeros_like(excess[:, :1])

    def weigh(log_precision: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        energy = tf.minimum(tf.exp(log_precision) * excess, 80.0)
        weights = tf.exp(-energy) * present
        return weights, energy

    def improve(guess: tf.Tensor, low: tf.Tensor, high: tf.Tensor, _: tf.Tensor) -> tuple:
        """Newton's step where it stays inside the bracket, and else a bisection."""
        weights, energy = weigh(guess)
        weighted = weights * energy
        total, first, second = (
            tf.reduce_sum(part, 1, keepdims=True) for part in (weights, weighted, weighted * energy)
        )
        error = tf.math.log(total) + first / total - math.log(perplexity)
        low, high = tf.where(error > 0, guess, low), tf.where(error > 0, high, guess)
        variance = tf.maximum(second / total - tf.square(first / total), 1e-12)
        newton = guess + tf.clip_by_value(error / variance, -8.0, 8.0)
        better = tf.where((newton > low) & (newton < high), newton, (low + high) / 2)
        # A settled row stays as it is, so that no row depends on the others in its batch.
        unsettled = (tf.abs(error) > _TOLERANCE) & (high - low > _TOLERANCE)
        return tf.where(unsettled, better, guess), low, high, tf.reduce_any(unsettled)

    start = zero + 2, zero - 10, zero + 80, tf.constant(True)
    end = tf.while_loop(lambda *state: state[3], improve, start, maximum_iterations=_MOST_ROUNDS)
    weights = weigh(end[0])[0]
    return weights / tf.reduce_sum(weights, 1, keepdims=True)
