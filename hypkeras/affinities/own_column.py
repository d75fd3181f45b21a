"""How a row of `P` still knows its own column after Keras has shuffled and batched the rows.

A point's affinity with itself is stored as -0.0. That equals 0 in all arithmetic and survives
copies and casts, and its sign bit marks the column.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf

from hypkeras.basics.assertions import refuse_where

_SYMMETRY_TOLERANCE = 1e-3  # relative to the largest entry; far above float32's rounding


class AffinityMatrix(sp.csr_array):
    """A sparse `P` whose dense form has its diagonal marked."""

    def toarray(self, *args: Any, **kwargs: Any) -> np.ndarray:
        dense = super().toarray(*args, **kwargs)
        # SciPy gives this class to slices too, and only a square one is sure to have a diagonal.
        if dense.shape == dense.shape[:1] * 2 and not dense.diagonal().any():
            np.fill_diagonal(dense, -0.0)
        return dense


def batch_affinities(rows: tf.Tensor, conditional: bool = False) -> tf.Tensor:
    """The affinities `(batch, batch)` among the points that `rows` `(batch, count)` belong to."""
    size = tf.shape(rows)[0]
    leading = rows[:, :size]
    is_whole = size == tf.shape(rows)[1]
    is_in_order = is_whole & tf.reduce_all(_is_mark(tf.linalg.diag_part(leading)))
    return tf.cond(is_in_order, lambda: leading, lambda: _realigned(rows, conditional))


def _realigned(rows: tf.Tensor, conditional: bool) -> tf.Tensor:
    size, count = tf.shape(rows)[0], tf.shape(rows)[1]
    marks = _is_mark(rows)
    is_marked = tf.reduce_all(tf.reduce_sum(tf.cast(marks, tf.int32), axis=1) == 1)
    marked_columns = tf.argmax(marks, axis=1, output_type=tf.int32)
    columns = tf.where(is_marked, marked_columns, tf.minimum(tf.range(size), count - 1))
    block = tf.gather(rows, columns, axis=1)

    looks_in_order = (size == count) & tf.reduce_all(tf.linalg.diag_part(block) == 0)
    if not conditional:
        asymmetry = tf.reduce_max(tf.abs(block - tf.transpose(block)))
        looks_in_order &= asymmetry <= _SYMMETRY_TOLERANCE * tf.reduce_max(block)
    block = refuse_where(
        block,
        invalid=~(is_marked | looks_in_order)[None],
        rule=(
            "These rows of P do not say which column is their own, and they are not a whole P in "
            "order: square, with a zero diagonal, and symmetric unless conditional. Use "
            "`hk.affinities.affinities(data).joint.toarray()`, or give `fit` all the rows in one "
            "batch with `shuffle=False`."
        ),
    )
    total = tf.reduce_sum(block, axis=1 if conditional else None, keepdims=True)
    return block / tf.where((size < count) & (total > 0), total, 1)


def _is_mark(values: tf.Tensor) -> tf.Tensor:
    return tf.bitcast(tf.cast(values, tf.float32), tf.int32) == tf.int32.min
