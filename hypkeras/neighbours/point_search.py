"""Exact nearest points, in tensor operations that serve Python and the SavedModel alike."""

from __future__ import annotations

import numpy as np
import tensorflow as tf

from hypkeras.geometry import Geometry, product_factors, separation, separation_to_distance

_PRODUCTS_AT_ONCE = 1 << 22
_ANSWER = tf.int32, tf.float64


class PointSearch(tf.Module):
    """Finds the nearest of `(count, 1 + dim)` points.

    One matrix product gives a lower bound for every pair. The best candidates are then measured
    without cancellation, and a query whose bound cannot prove its answer is scanned in full.
    """

    def __init__(self, points: tf.Tensor, geometry: Geometry = "hyperbolic") -> None:
        super().__init__()
        # Variables are exported to the checkpoint; constants would have to fit in a 2 GB graph.
        self.points = tf.Variable(tf.cast(points, tf.float64), trainable=False)
        self.geometry = geometry
        self.count, self.dim = self.points.shape[0], self.points.shape[1] - 1
        # Taking minima over groups is far cheaper than sorting, so only groups are sorted.
        self.group_size = int(np.clip(np.sqrt(self.count / self.dim) / 8, 1, 32))
        self.groups = -(-self.count // self.group_size)
        padded = tf.minimum(tf.range(self.groups * self.group_size), self.count - 1)
        right = tf.gather(product_factors(self.points, geometry)[1], padded)
        self.right = tf.Variable(right, trainable=False)

    def nearest(self, rows: tf.Tensor, k: tf.Tensor | int) -> tuple[tf.Tensor, tf.Tensor]:
        """The rows and distances of the `k` nearest other points to each of `rows`."""
        return self.nearest_to(tf.gather(self.points, rows), k, tf.cast(rows, tf.int32))

    def nearest_to(
        self, queries: tf.Tensor, k: tf.Tensor | int, skip: tf.Tensor | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The same for any points, each passing over its row in `skip`."""
        count = tf.shape(queries)[0]
        skip = tf.fill([count], -1) if skip is None else skip
        cost = tf.maximum(self.count, 2 * (k + 8) * self.group_size * self.dim)
        block = tf.maximum(_PRODUCTS_AT_ONCE // cost, 16)

        def answer(first: tf.Tensor) -> tuple[tf.Tensor, ...]:
            parts = self._block(queries[first : first + block], skip[first : first + block], k)
            return tuple(tf.pad(x, [[0, block - tf.shape(x)[0]], [0, 0]]) for x in parts)

        firsts = tf.range(0, tf.maximum(count, 1), block)
        parts = tf.map_fn(answer, firsts, fn_output_signature=_ANSWER, parallel_iterations=2)
        found, separations = (tf.reshape(part, [-1, k])[:count] for part in parts)
        return found, separation_to_distance(separations, self.geometry)

    def _block(self, queries: tf.Tensor, skip: tf.Tensor, k: tf.Tensor) -> tuple[tf.Tensor, ...]:
        left = product_factors(queries, self.geometry)[0]
        # Shrinking the leading coordinates by the worst rounding error makes a lower bound.
        shrink = np.ones(left.shape[1])
        shrink[: -self.dim] -= 4 * (self.dim + 8) * np.finfo(float).eps
        bounds = tf.matmul(left * shrink, self.right, transpose_b=True)
        bounds = tf.reduce_min(tf.reshape(bounds, [-1, self.group_size, self.groups]), axis=1)
        kept = tf.minimum(k + 4 + k // 8, self.groups)
        best = tf.math.top_k(-bounds, kept)
        members = best.indices[:, :, None] + self.groups * tf.range(self.group_size)
        ranked = self._rank(queries, skip, tf.reshape(members, [-1, kept * self.group_size]), k)
        proven = (1 + ranked[1][:, -1] <= -best.values[:, -1]) | (kept == self.groups)
        doubtful = tf.where(~proven)

        def rescanned() -> tuple[tf.Tensor, ...]:
            scanned = tf.map_fn(
                lambda one: self._rank(one[0], one[1], tf.range(self.count)[None], k),
                (tf.gather(queries, doubtful), tf.gather(skip, doubtful)),
                fn_output_signature=_ANSWER,
                parallel_iterations=1,
            )
            return tuple(
                tf.tensor_scatter_nd_update(first, doubtful, tf.reshape(second, [-1, k]))
                for first, second in zip(ranked, scanned, strict=True)
            )

        return tf.cond(tf.reduce_all(proven), lambda: ranked, rescanned)

    def _rank(
        self, queries: tf.Tensor, skip: tf.Tensor, candidates: tf.Tensor, k: tf.Tensor
    ) -> tuple[tf.Tensor, ...]:
        others = tf.gather(self.points, tf.minimum(candidates, self.count - 1))
        separations = separation(queries[:, None], others, self.geometry)
        excluded = (candidates == skip[:, None]) | (candidates >= self.count)
        best = tf.math.top_k(tf.where(excluded, tf.constant(-np.inf, tf.float64), -separations), k)
        return tf.gather(candidates, best.indices, batch_dims=1), -best.values
