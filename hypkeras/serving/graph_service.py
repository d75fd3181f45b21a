"""What an exported graph model answers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from hypkeras import geometry
from hypkeras.neighbours.point_search import PointSearch

_NAMES = tf.TensorSpec([None], tf.string)


class GraphService(tf.Module):
    """Coordinates, distances and neighbours by node name, with TensorFlow alone.

    An unknown name has `known` false, zero coordinates, infinite distances and `""` for neighbours.
    """

    def __init__(self, names: Sequence[str], points: tf.Tensor, kind: geometry.Geometry) -> None:
        super().__init__()
        self.kind = kind
        self.names = tf.Variable(np.array(names, object), dtype=tf.string, trainable=False)
        self.rows = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
        self.rows.insert(self.names.value(), tf.range(len(names), dtype=tf.int64))
        self.search = PointSearch(points, kind)

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        return {"embed": self.embed, "distance": self.distance, "nearest": self.nearest}

    @tf.function(input_signature=[_NAMES], autograph=False)
    def embed(self, nodes: tf.Tensor) -> dict[str, tf.Tensor]:
        rows, known = self._find(nodes)
        points = tf.gather(self.search.points, rows) * tf.cast(known[:, None], tf.float64)
        answer = {"radius": points[:, 0], "direction": points[:, 1:], "known": known}
        if self.kind == "hyperbolic":
            answer["poincare"] = geometry.to_poincare(points)
        return answer

    @tf.function(input_signature=[_NAMES, _NAMES], autograph=False)
    def distance(self, a: tf.Tensor, b: tf.Tensor) -> dict[str, tf.Tensor]:
        (first, first_known), (second, second_known) = self._find(a), self._find(b)
        ends = tf.gather(self.search.points, first), tf.gather(self.search.points, second)
        known = first_known & second_known
        return {
            "distance": _or_infinite(known, geometry.distance(*ends, self.kind)),
            "known": known,
        }

    @tf.function(input_signature=[_NAMES, tf.TensorSpec([], tf.int32)], autograph=False)
    def nearest(self, nodes: tf.Tensor, k: tf.Tensor) -> dict[str, tf.Tensor]:
        tf.debugging.assert_positive(k, message="`k` must be at least 1.")
        rows, known = self._find(nodes)
        found, distances = self.search.nearest(rows, tf.minimum(k, self.search.count - 1))
        return {
            "nodes": tf.where(known[:, None], tf.gather(self.names, found), ""),
            "distance": _or_infinite(known[:, None], distances),
            "known": known,
        }

    def _find(self, nodes: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        rows = tf.ensure_shape(self.rows.lookup(nodes), [None])
        return tf.maximum(rows, 0), rows >= 0


def _or_infinite(known: tf.Tensor, distances: tf.Tensor) -> tf.Tensor:
    return tf.where(known, distances, tf.constant(np.inf, tf.float64))
