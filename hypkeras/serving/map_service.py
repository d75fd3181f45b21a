"""What an exported map answers."""

from __future__ import annotations

import numpy as np
import tensorflow as tf

from hypkeras import geometry
from hypkeras.affinities import Distance
from hypkeras.layers import PairKernel
from hypkeras.neighbours.point_search import PointSearch
from hypkeras.serving.placement import NEIGHBOURS, place, to_output


class MapService(tf.Module):
    """Places new rows in a fixed map, each by itself, with TensorFlow alone."""

    def __init__(
        self, reference: np.ndarray, distance: Distance, positions: tf.Tensor, kernel: PairKernel
    ) -> None:
        super().__init__()
        self.metric, self.curvature = distance.metric, distance.curvature
        self.kind, self.width = kernel.geometry, kernel.width
        self.positions = tf.Variable(positions, trainable=False)
        self.k = min(NEIGHBOURS, len(reference))
        reference, columns = reference.astype(float), reference.shape[1]
        if self.metric == "precomputed":
            columns = len(reference)
        elif self.metric == "manhattan":
            self.reference = tf.Variable(reference, trainable=False)
        else:
            self.centre = np.median(reference[:: len(reference) // 1000 + 1], axis=0)
            self.scale = float(abs(reference - self.centre).mean()) or 1.0
            kind = "hyperbolic" if self.metric in ("poincare", "tangent") else "euclidean"
            self.search = PointSearch(self._points(tf.constant(reference)), kind)  # type: ignore[arg-type]
        signature = [tf.TensorSpec([None, columns], tf.float32)]
        self.transform = tf.function(self._transform, signature, autograph=False)

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        return {"transform": self.transform}

    def _transform(self, x: tf.Tensor) -> dict[str, tf.Tensor]:
        x = tf.debugging.check_numerics(tf.cast(x, tf.float64), "The rows must be finite.")
        if self.metric == "precomputed":
            lengths, rows = _smallest(x, self.k)
        elif self.metric == "manhattan":
            lengths, rows = tf.map_fn(
                lambda row: _smallest(tf.reduce_sum(tf.abs(self.reference - row), 1), self.k),
                x,
                fn_output_signature=(tf.float64, tf.int32),
                parallel_iterations=2,
            )
        else:
            points = tf.debugging.check_numerics(
                self._points(x), f"A row has no {self.metric} distance."
            )
            rows, lengths = self.search.nearest_to(points, self.k)
            lengths = tf.square(lengths) / 2 if self.metric == "cosine" else lengths
        positions = place(tf.gather(self.positions, rows), lengths, self.kind, self.width)
        return {"points": to_output(positions, self.kind)}

    def _points(self, x: tf.Tensor) -> tf.Tensor:
        if self.metric == "poincare":
            return geometry.from_poincare(x * self.curvature**0.5)
        if self.metric == "cosine":
            x /= tf.norm(x, axis=1, keepdims=True)
        return geometry.from_tangent(
            (x - self.centre) / self.scale if self.metric == "euclidean" else x
        )


def _smallest(values: tf.Tensor, k: int) -> tuple[tf.Tensor, tf.Tensor]:
    best = tf.math.top_k(-values, k)
    return -best.values, best.indices
