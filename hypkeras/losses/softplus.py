from __future__ import annotations

from typing import Any

import tensorflow as tf


@tf.custom_gradient
def softplus(x: tf.Tensor) -> tuple[tf.Tensor, Any]:
    """`tf.nn.softplus` without `log1p`, which XLA does not vectorise on a CPU."""
    value = tf.maximum(x, 0) + tf.math.log(1 + tf.exp(-tf.abs(x)))
    return value, lambda upstream: upstream / (1 + tf.exp(-x))
