from collections.abc import Sequence

import numpy as np
import tensorflow as tf

NAMES = tf.TensorSpec([None], tf.string)


class NameTable(tf.Module):
    """Finds rows by name, from variables, since constants must fit in a graph of 2 GB."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.names = tf.Variable(np.array(names, object), dtype=tf.string, trainable=False)
        self.rows = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, default_value=-1)
        # Backwards, so that a name that repeats keeps its first row.
        self.rows.insert(self.names[::-1], tf.range(len(names), dtype=tf.int64)[::-1])

    def __call__(self, names: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The rows, with 0 for an unknown name, and whether each is known."""
        rows = tf.ensure_shape(self.rows.lookup(names), [None])
        return tf.maximum(rows, 0), rows >= 0
