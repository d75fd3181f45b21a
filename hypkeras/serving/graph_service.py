"""What an exported graph model answers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from hypkeras.geometry import Space, to_poincare
from hypkeras.neighbours.point_search import PointSearch

_NAMES = tf.TensorSpec([None], tf.string)
# TensorFlow Serving's row format sends each row's own copy of a number.
_ONE_OR_ONE_A_ROW = tf.TensorSpec(None, tf.int32)


class GraphService(tf.Module):
    """Coordinates, distances and neighbours by node name.

    An unknown name has `known` false, zero coordinates, infinite distances and `""` for neighbours.
    """

    def __init__(self, names: Sequence[str], points: tf.Tensor, space: Space) -> None:
        super().__init__()
        self.space = space
        self.names = tf.Variable(np.array(names, object), dtype=tf.string, trainable=False)
        self.rows = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, default_value=-1)
        self.rows.insert(self.names.value(), tf.range(len(names), dtype=tf.int64))
        self.search = PointSearch(points, space, for_export=True)

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        return {"embed": self.embed, "distance": self.distance, "nearest": self.nearest}

    @tf.function(input_signature=[_NAMES], autograph=False)
    def embed(self, nodes: tf.Tensor) -> dict[str, tf.Tensor]:
        rows, known = self._find(nodes)
        points = tf.gather(self.search.points, rows) * tf.cast(known[:, None], tf.float64)
        answer = {"radius": points[:, 0], "direction": points[:, 1:], "known": known}
        if self.space.curved:
            answer["poincare"] = to_poincare(points)
        return answer

    @tf.function(input_signature=[_NAMES, _NAMES], autograph=False)
    def distance(self, a: tf.Tensor, b: tf.Tensor) -> dict[str, tf.Tensor]:
        rows_a, known_a = self._find(a)
        rows_b, known_b = self._find(b)
        points = self.search.points
        distances = self.space.distance(tf.gather(points, rows_a), tf.gather(points, rows_b))
        known = known_a & known_b
        return {"distance": _or_infinite(known, distances), "known": known}

    @tf.function(input_signature=[_NAMES, _ONE_OR_ONE_A_ROW], autograph=False)
    def nearest(self, nodes: tf.Tensor, k: tf.Tensor) -> dict[str, tf.Tensor]:
        """Where rows ask for different `k`, the shorter answers are padded like unknown names'."""
        k = tf.reshape(k, [-1, 1])
        tf.debugging.assert_positive(k, message="`k` must be at least 1.")
        most = tf.clip_by_value(tf.reduce_max(k), 1, self.search.count - 1)
        rows, known = self._find(nodes)
        found, distances = self.search.nearest(rows, most)
        is_answered = known[:, None] & (tf.range(most) < k)
        return {
            "nodes": tf.where(is_answered, tf.gather(self.names, found), ""),
            "distance": _or_infinite(is_answered, distances),
            "known": known,
        }

    def _find(self, nodes: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        rows = tf.ensure_shape(self.rows.lookup(nodes), [None])
        return tf.maximum(rows, 0), rows >= 0


def _or_infinite(known: tf.Tensor, distances: tf.Tensor) -> tf.Tensor:
    return tf.where(known, distances, tf.constant(np.inf, tf.float64))
