"""Exact nearest points, in tensor operations that serve Python and the SavedModel alike."""

from __future__ import annotations

import numpy as np
import tensorflow as tf

from hypkeras.geometry import Geometry, product_factors, separation, separation_to_distance

_PRODUCTS_AT_ONCE = 1 << 23


class PointSearch:
    """Finds the nearest of `(count, 1 + dim)` points.

    One matrix product gives a lower bound for every pair. The best candidates are then measured
    without cancellation, and a query whose bound cannot prove its answer is scanned in full.
    """

    def __init__(self, points: tf.Tensor, geometry: Geometry = "hyperbolic") -> None:
        self.points = tf.cast(points, tf.float64)
        self.geometry = geometry
        self.count, self.dim = self.points.shape[0], self.points.shape[1] - 1
        # Taking minima over groups is far cheaper than sorting, so only groups are sorted.
        self.group_size = int(np.clip(self.count // 4096, 1, 32))
        self.groups = -(-self.count // self.group_size)
        padded = tf.minimum(tf.range(self.groups * self.group_size), self.count - 1)
        self.right = tf.gather(product_factors(self.points, geometry)[1], padded)

    def nearest(self, rows: tf.Tensor, k: tf.Tensor | int) -> tuple[tf.Tensor, tf.Tensor]:
        """The rows and distances of the `k` nearest other points to each of `rows`."""
        rows = tf.cast(rows, tf.int32)
        cost = tf.maximum(self.count, 2 * (k + 8) * self.group_size * self.dim)
        block = tf.maximum(_PRODUCTS_AT_ONCE // cost, 16)
        blocks = tf.maximum((tf.size(rows) + block - 1) // block, 1)
        found, separations = tf.map_fn(
            lambda index: self._block(rows[index * block : (index + 1) * block], k, block),
            tf.range(blocks),
            fn_output_signature=(tf.int32, tf.float64),
            parallel_iterations=1,
        )
        found, separations = (tf.reshape(x, [-1, k])[: tf.size(rows)] for x in (found, separations))
        return found, separation_to_distance(separations, self.geometry)

    def _block(self, rows: tf.Tensor, k: tf.Tensor, block: tf.Tensor) -> tuple[tf.Tensor, ...]:
        left = product_factors(tf.gather(self.points, rows), self.geometry)[0]
        # Shrinking the leading coordinates by the worst rounding error makes a lower bound.
        shrink = np.ones(left.shape[1])
        shrink[: -self.dim] -= 4 * (self.dim + 8) * np.finfo(float).eps
        bounds = tf.matmul(left * shrink, self.right, transpose_b=True)
        bounds = tf.reduce_min(tf.reshape(bounds, [-1, self.group_size, self.groups]), axis=1)
        kept = tf.minimum(k + 8 + k // 8, self.groups)
        best = tf.math.top_k(-bounds, kept)
        members = best.indices[:, :, None] + self.groups * tf.range(self.group_size)
        found, separations = self._rank(rows, tf.reshape(members, [-1, kept * self.group_size]), k)
        proven = (1 + separations[:, -1] <= -best.values[:, -1]) | (kept == self.groups)
        doubtful = tf.where(~proven)
        scanned = tf.map_fn(
            lambda row: tuple(part[0] for part in self._rank(row, tf.range(self.count)[None], k)),
            tf.gather(rows, doubtful),
            fn_output_signature=(tf.int32, tf.float64),
            parallel_iterations=1,
        )
        return tuple(
            tf.pad(
                tf.tensor_scatter_nd_update(first, doubtful, tf.reshape(second, [-1, k])),
                [[0, block - tf.size(rows)], [0, 0]],
            )
            for first, second in zip((found, separations), scanned, strict=True)
        )

    def _rank(self, rows: tf.Tensor, candidates: tf.Tensor, k: tf.Tensor) -> tuple[tf.Tensor, ...]:
        others = tf.gather(self.points, tf.minimum(candidates, self.count - 1))
        separations = separation(tf.gather(self.points, rows)[:, None], others, self.geometry)
        excluded = (candidates == rows[:, None]) | (candidates >= self.count)
        best = tf.math.top_k(tf.where(excluded, tf.constant(-np.inf, tf.float64), -separations), k)
        return tf.gather(candidates, best.indices, batch_dims=1), -best.values
