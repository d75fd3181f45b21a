"""Exact search among polar points, in tensor operations that serve Python and SavedModels alike."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import tensorflow as tf

from hypkeras.basics.threads import pieces
from hypkeras.geometry import Space

_PRODUCTS_AT_ONCE = 1 << 22  # 32 MB, which stays close to the processor's cache
_FEWEST_QUERIES_AT_ONCE = 16  # fewer would leave the product waiting for memory
_LARGEST_GROUP = 32
_ANSWER = tf.int32, tf.float64


class PointSearch(tf.Module):
    """Finds what is near among `(count, 1 + dim)` points.

    One matrix product gives a lower bound for every pair. Only the pairs that their bound cannot
    rule out are then measured without cancellation.

    Args:
        for_export: Hold the points in variables, since constants must fit in a graph of 2 GB.
    """

    def __init__(self, points: tf.Tensor, space: Space, for_export: bool = False) -> None:
        super().__init__()
        points = tf.cast(tf.convert_to_tensor(points), tf.float64)
        self.space = space
        self.count, self.width = points.shape
        self.group_size = _group_size(self.count, self.width)
        hold = (lambda values: tf.Variable(values, trainable=False)) if for_export else tf.identity
        self.points = hold(points)
        self.right = hold(_padded_factors(points, space, self.group_size))

    def nearest(self, rows: tf.Tensor, k: tf.Tensor | int) -> tuple[tf.Tensor, tf.Tensor]:
        """The rows and distances `(rows, k)` of the nearest other points to each of `rows`."""
        return self.nearest_to(tf.gather(self.points, rows), k, skip=tf.cast(rows, tf.int32))

    def nearest_to(
        self, queries: tf.Tensor, k: tf.Tensor | int, skip: tf.Tensor | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The same for any points, each passing over its row in `skip`."""
        skip = tf.fill(tf.shape(queries)[:1], -1) if skip is None else skip
        table = tf.identity(self.points), tf.identity(self.right), self.group_size
        return _traced_nearest(self.space, self.width)(*table, queries, k, skip)

    def separations(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """From one point to the points in `rows`."""
        return _traced_separations(self.space, self.width)(self.points, point, rows).numpy()

    def within(
        self, queries: np.ndarray, limits: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each query in turn, the rows whose separation is within its limit, and those."""
        for some in pieces(len(queries), _FEWEST_QUERIES_AT_ONCE + _PRODUCTS_AT_ONCE // self.count):
            bounds = _lower_bounds(self.space, queries[some], self.right).numpy()[:, : self.count]
            for query, limit, own_bounds in zip(queries[some], limits[some], bounds, strict=True):
                rows = np.flatnonzero(own_bounds <= 1 + limit)
                separations = self.separations(query, rows)
                is_within = separations <= limit
                yield rows[is_within], separations[is_within]


class DeferredSearch(tf.Module):
    """A search that is saved empty, and makes its `points` of that `shape` on its first call."""

    def __init__(
        self, points: Callable[[], tf.Tensor], shape: tuple[int, int], space: Space
    ) -> None:
        super().__init__()
        self.make_points, self.space, self.width = points, space, shape[1]
        self.group_size = _group_size(*shape)
        nothing = tf.zeros([0, 0], tf.float64)
        self.points = tf.Variable(nothing, trainable=False, shape=[None, None])
        self.right = tf.Variable(nothing, trainable=False, shape=[None, None])
        self.is_filled = tf.Variable(False, trainable=False)

    def nearest_to(self, queries: tf.Tensor, k: int) -> tuple[tf.Tensor, tf.Tensor]:
        def fill() -> tuple[tf.Tensor, tf.Tensor]:
            points = self.make_points()
            right = _padded_factors(points, self.space, self.group_size)
            with tf.control_dependencies([self.points.assign(points), self.right.assign(right)]):
                self.is_filled.assign(True)
            return points, right

        def read() -> tuple[tf.Tensor, tf.Tensor]:
            return self.points.read_value(), self.right.read_value()

        points, right = tf.cond(self.is_filled, read, fill)
        points = tf.ensure_shape(points, [None, self.width])
        skip = tf.fill(tf.shape(queries)[:1], -1)
        search = _traced_nearest(self.space, self.width)
        return search(points, right, self.group_size, queries, k, skip)


def _group_size(count: int, width: int) -> int:
    # Taking minima over groups is far cheaper than sorting, so only groups are sorted.
    # This size balances that sort against measuring the members of the best groups.
    return int(np.clip(np.sqrt(count / (width - 1)) / 8, 1, _LARGEST_GROUP))


def _padded_factors(points: tf.Tensor, space: Space, group_size: int) -> tf.Tensor:
    _, right = space.product_factors(points)
    return tf.concat([right, tf.repeat(right[-1:], -points.shape[0] % group_size, axis=0)], axis=0)


def _lower_bounds(space: Space, queries: tf.Tensor, right: tf.Tensor) -> tf.Tensor:
    """Of `1 + separation`, from each query to each point that `right` is the factor of."""
    left, _ = space.product_factors(queries)
    dim = queries.shape[1] - 1
    # The leading coordinates give the product's positive terms, which outweigh all the others.
    # Shrinking them by the worst that rounding can do leaves the product below its true value.
    shrink = np.ones(left.shape[1])
    shrink[:-dim] -= 4 * (dim + 8) * np.finfo(float).eps
    return tf.matmul(left * shrink, right, transpose_b=True)


@dataclass
class _Nearest:
    """One search for the `k` nearest. Point `i` is in group `i % groups`."""

    space: Space
    points: tf.Tensor
    right: tf.Tensor
    group_size: tf.Tensor
    k: tf.Tensor

    def __post_init__(self) -> None:
        self.count = tf.shape(self.points)[0]
        self.groups = tf.shape(self.right)[0] // self.group_size
        # The spare groups make room for a skipped row and for ties, which spares most rescans.
        self.groups_kept = tf.minimum(self.k + 4 + self.k // 8, self.groups)

    def __call__(self, queries: tf.Tensor, skip: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        count = tf.shape(queries)[0]
        measured = 2 * self.groups_kept * self.group_size * queries.shape[1]
        size = _PRODUCTS_AT_ONCE // tf.maximum(self.count, measured)
        size = tf.clip_by_value(count, 1, tf.maximum(size, _FEWEST_QUERIES_AT_ONCE))

        def padded_block(first: tf.Tensor) -> tuple[tf.Tensor, ...]:
            parts = self._block(queries[first : first + size], skip[first : first + size])
            return tuple(tf.pad(part, [[0, size - tf.shape(part)[0]], [0, 0]]) for part in parts)

        firsts = tf.range(0, tf.maximum(count, 1), size)
        parts = tf.map_fn(padded_block, firsts, fn_output_signature=_ANSWER, parallel_iterations=2)
        found, separations = (tf.reshape(part, [-1, self.k])[:count] for part in parts)
        return found, self.space.separation_to_distance(separations)

    def _block(self, queries: tf.Tensor, skip: tf.Tensor) -> tuple[tf.Tensor, ...]:
        bounds = _lower_bounds(self.space, queries, self.right)
        bounds = tf.reduce_min(tf.reshape(bounds, [-1, self.group_size, self.groups]), axis=1)
        best = tf.math.top_k(-bounds, self.groups_kept)
        members = best.indices[:, :, None] + self.groups * tf.range(self.group_size)
        members = tf.reshape(members, [-1, self.groups_kept * self.group_size])
        found, separations = self._rank(queries, skip, members)
        is_proven = 1 + separations[:, -1] <= -best.values[:, -1]
        unproven = tf.where(~is_proven & (self.groups_kept < self.groups))

        def rescanned() -> tuple[tf.Tensor, ...]:
            scanned = tf.map_fn(
                lambda one: self._rank(one[0], one[1], candidates=tf.range(self.count)[None]),
                (tf.gather(queries, unproven), tf.gather(skip, unproven)),
                fn_output_signature=_ANSWER,
                parallel_iterations=1,
            )
            return tuple(
                tf.tensor_scatter_nd_update(first, unproven, tf.reshape(second, [-1, self.k]))
                for first, second in zip((found, separations), scanned, strict=True)
            )

        return tf.cond(tf.size(unproven) == 0, lambda: (found, separations), rescanned)

    def _rank(
        self, queries: tf.Tensor, skip: tf.Tensor, candidates: tf.Tensor
    ) -> tuple[tf.Tensor, ...]:
        others = tf.gather(self.points, tf.minimum(candidates, self.count - 1))
        separations = self.space.separation(queries[:, None], others)
        excluded = (candidates == skip[:, None]) | (candidates >= self.count)
        separations = tf.where(excluded, tf.constant(np.inf, tf.float64), separations)
        best = tf.math.top_k(-separations, self.k)
        return tf.gather(candidates, best.indices, batch_dims=1), -best.values


# Tables of any length share these traces, so a new search costs no time and keeps no memory.


@cache
def _traced_nearest(space: Space, width: int) -> Callable:
    def nearest(
        points: tf.Tensor,
        right: tf.Tensor,
        group_size: tf.Tensor,
        queries: tf.Tensor,
        k: tf.Tensor,
        skip: tf.Tensor,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        return _Nearest(space, points, right, group_size, k)(queries, skip)

    points = tf.TensorSpec([None, width], tf.float64)
    factors = tf.TensorSpec([None, None], tf.float64)
    number = tf.TensorSpec([], tf.int32)
    signature = [points, factors, number, points, number, tf.TensorSpec([None], tf.int32)]
    return tf.function(nearest, signature, autograph=False)


@cache
def _traced_separations(space: Space, width: int) -> Callable:
    def separations(points: tf.Tensor, point: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
        return space.separation(point, tf.gather(points, rows))

    signature = [
        tf.TensorSpec([None, width], tf.float64),
        tf.TensorSpec([width], tf.float64),
        tf.TensorSpec([None], tf.int64),
    ]
    return tf.function(separations, signature, autograph=False)
