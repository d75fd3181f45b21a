"""Where a new point belongs among fixed neighbours, in tensor operations."""

from __future__ import annotations

import tensorflow as tf

from hypkeras import geometry
from hypkeras.affinities.calibration import calibrate

NEIGHBOURS = 15
_PERPLEXITY = 5.0
_ROUNDS = 8


def place(
    neighbours: tf.Tensor, distances: tf.Tensor, kind: geometry.Geometry, width: float
) -> tf.Tensor:
    """Positions `(count, dim)` from the neighbours' positions and their distances in the data.

    Each point minimises its own attraction `Σ p log(1 + s)`. It starts on the neighbour that
    does so best, so it joins one cluster and never hangs between two. Repulsion is left out:
    in a finished map it is close to level wherever there are points.
    """
    points, squared = geometry.from_tangent(tf.cast(neighbours, tf.float64)), tf.square(distances)
    weights = tf.cast(calibrate(squared, _PERPLEXITY), tf.float64)

    def spread(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        return 1 + 2 * geometry.separation(a, b, kind) / width**2

    costs = tf.math.log(spread(points[:, :, None], points[:, None])) @ weights[..., None]
    position = tf.gather(points, tf.argmin(costs[..., 0], axis=1), batch_dims=1)
    for _ in range(_ROUNDS):
        position = geometry.midpoint(points, weights / spread(position[:, None], points), kind)
    # A row that is already in the map stays where it is.
    known = tf.where(tf.math.is_finite(squared), squared, 0)
    repeated = tf.reduce_min(squared, 1) <= 1e-9 * tf.reduce_max(known, 1)
    original = tf.gather(points, tf.argmin(squared, axis=1), batch_dims=1)
    return geometry.to_tangent(tf.where(repeated[:, None], original, position))


def to_output(positions: tf.Tensor, kind: geometry.Geometry) -> tf.Tensor:
    """What users get: float32 coordinates of a flat map, or float64 ones in the Poincaré ball."""
    if kind == "euclidean":
        return tf.cast(positions, tf.float32)
    return geometry.to_poincare(geometry.from_tangent(tf.cast(positions, tf.float64)))
