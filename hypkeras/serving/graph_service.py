"""What an exported graph model answers."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from hypkeras.geometry import Space, to_poincare
from hypkeras.neighbours.point_search import PointSearch
from hypkeras.serving.name_table import NAMES, NameTable

# TensorFlow Serving's row format sends each row's own copy of a number.
ONE_OR_ONE_A_ROW = tf.TensorSpec(None, tf.int32)


class GraphService(tf.Module):
    """Coordinates, distances and neighbours by node name.

    An unknown name has `known` false, zero coordinates, infinite distances and `""` for neighbours.
    """

    def __init__(self, names: Sequence[str], points: tf.Tensor, space: Space) -> None:
        super().__init__()
        self.space = space
        self.find = NameTable(names)
        self.names = self.find.names
        self.search = PointSearch(points, space, for_export=True)
        self.more: list[tf.Module] = []

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        endpoints = {"embed": self.embed, "distance": self.distance, "nearest": self.nearest}
        for service in self.more:
            endpoints.update(service.endpoints)
        return endpoints

    @tf.function(input_signature=[NAMES], autograph=False)
    def embed(self, nodes: tf.Tensor) -> dict[str, tf.Tensor]:
        rows, known = self.find(nodes)
        points = tf.gather(self.search.points, rows) * tf.cast(known[:, None], tf.float64)
        return {**self.coordinates(points), "known": known}

    def coordinates(self, points: tf.Tensor) -> dict[str, tf.Tensor]:
        answer = {"radius": points[:, 0], "direction": points[:, 1:]}
        if self.space.curved:
            answer["poincare"] = to_poincare(points)
        return answer

    @tf.function(input_signature=[NAMES, NAMES], autograph=False)
    def distance(self, a: tf.Tensor, b: tf.Tensor) -> dict[str, tf.Tensor]:
        rows_a, known_a = self.find(a)
        rows_b, known_b = self.find(b)
        points = self.search.points
        distances = self.space.distance(tf.gather(points, rows_a), tf.gather(points, rows_b))
        known = known_a & known_b
        return {"distance": _or_infinite(known, distances), "known": known}

    @tf.function(input_signature=[NAMES, ONE_OR_ONE_A_ROW], autograph=False)
    def nearest(self, nodes: tf.Tensor, k: tf.Tensor) -> dict[str, tf.Tensor]:
        """Where rows ask for different `k`, the shorter answers are padded like unknown names'."""
        k = lengths_asked(k)
        most = tf.clip_by_value(tf.reduce_max(k), 1, self.search.count - 1)
        rows, known = self.find(nodes)
        found, distances = self.search.nearest(rows, most)
        is_answered = known[:, None] & (tf.range(most) < k)
        return {
            "nodes": tf.where(is_answered, tf.gather(self.names, found), ""),
            "distance": _or_infinite(is_answered, distances),
            "known": known,
        }


def lengths_asked(k: tf.Tensor) -> tf.Tensor:
    """`k` as a column, to broadcast against each row's answers."""
    tf.debugging.assert_positive(k, message="`k` must be at least 1.")
    return tf.reshape(k, [-1, 1])


def _or_infinite(known: tf.Tensor, distances: tf.Tensor) -> tf.Tensor:
    return tf.where(known, distances, tf.constant(np.inf, tf.float64))
