"""Objecting to a tensor's values, eagerly, in a graph or under XLA."""

import tensorflow as tf

from hypkeras.basics.keras_workarounds import is_tracing_for_xla, nan_unless


def refuse_where(values: tf.Tensor, invalid: tf.Tensor, rule: str) -> tf.Tensor:
    """The values, after objecting to any `invalid` `(..., 1)` as loudly as the mode allows."""
    if is_tracing_for_xla():
        return nan_unless(~invalid, values)
    if not tf.executing_eagerly():
        with tf.control_dependencies([tf.debugging.Assert(~tf.reduce_any(invalid), [rule])]):
            return tf.identity(values)
    if tf.reduce_any(invalid):
        index = tf.where(invalid)[0, :-1].numpy().tolist()
        raise ValueError(f"{rule} The one at index {index} is not so." if index else rule)
    return values
