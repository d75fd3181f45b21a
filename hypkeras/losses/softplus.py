import tensorflow as tf


def softplus(x: tf.Tensor) -> tf.Tensor:
    """`tf.nn.softplus` without `log1p`, which XLA does not vectorise on a CPU."""
    fixed = tf.stop_gradient(x)
    value = tf.maximum(fixed, 0) + tf.math.log(1 + tf.exp(-tf.abs(fixed)))
    slope = 1 / (1 + tf.exp(-fixed))
    # The second term is zero. It gives the gradient in one pass, where the chain rule takes five.
    return value + slope * (x - fixed)
