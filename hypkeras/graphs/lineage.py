"""Following a hierarchy's links, in tensor operations that serve Python and SavedModels alike."""

from typing import NamedTuple

import scipy.sparse as sp
import tensorflow as tf

from hypkeras.geometry import Space


class Relatives(NamedTuple):
    """One entry for each relative of each node that was asked about.

    Attributes:
        owner: The place, among those asked about, of the node whose relative this is.
        row: The relative.
        steps: The links on the longest path to it, so that none comes before one on its way.
        distance: In the embedding.
    """

    owner: tf.Tensor
    row: tf.Tensor
    steps: tf.Tensor
    distance: tf.Tensor


class Lineage(tf.Module):
    """All that `links` without cycles lead to: ancestors, or with the links turned, descendants."""

    def __init__(self, links: sp.csr_array) -> None:
        super().__init__()
        self.count = links.shape[0]
        self.starts = tf.Variable(links.indptr.astype("int64"), trainable=False)
        self.heads = tf.Variable(links.indices.astype("int64"), trainable=False)

    def __call__(self, rows: tf.Tensor, points: tf.Tensor, space: Space) -> Relatives:
        """In order of owner, then of steps, then of distance."""
        rows = tf.cast(rows, tf.int64)
        pairs, steps = self._reached(rows)
        owner, row = pairs // self.count, pairs % self.count
        distance = space.distance(tf.gather(points, tf.gather(rows, owner)), tf.gather(points, row))
        order = tf.argsort(distance, stable=True)
        rank = tf.gather(owner * self.count + steps, order)
        order = tf.gather(order, tf.argsort(rank, stable=True))
        return Relatives(*(tf.gather(part, order) for part in (owner, row, steps, distance)))

    def _reached(self, rows: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Each pair as one number, `owner * count + relative`, and its steps."""

        def go_on(step: tf.Tensor, pairs: tf.Tensor, found: tf.TensorArray) -> tuple:
            entries = tf.stack([pairs, tf.zeros_like(pairs) + tf.cast(step + 1, tf.int64)], axis=1)
            return step + 1, self._one_step_on(pairs), found.write(step, entries)

        selves = tf.range(tf.size(rows, tf.int64)) * self.count + rows
        found = tf.TensorArray(
            tf.int64, size=0, dynamic_size=True, infer_shape=False, element_shape=[None, 2]
        )
        *_, found = tf.while_loop(
            lambda step, pairs, _: (step == 0) | (tf.size(pairs) > 0),
            go_on,
            (tf.constant(0), self._one_step_on(selves), found),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None]), tf.TensorShape(None)),
        )
        entries = found.concat()
        pairs, which = tf.unique(entries[:, 0])
        return pairs, tf.math.unsorted_segment_max(entries[:, 1], which, tf.size(pairs))

    def _one_step_on(self, pairs: tf.Tensor) -> tf.Tensor:
        rows = pairs % self.count
        places = tf.ragged.range(tf.gather(self.starts, rows), tf.gather(self.starts, rows + 1))
        owners = tf.gather(pairs - rows, places.value_rowids())
        return tf.unique(owners + tf.gather(self.heads, places.flat_values)).y
