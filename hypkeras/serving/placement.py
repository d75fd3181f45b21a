"""Where a new point belongs among fixed neighbours, in tensor operations."""

import tensorflow as tf

from hypkeras.affinities.calibration import calibrate
from hypkeras.geometry import Space, from_tangent, to_tangent

# A new row follows its few nearest neighbours; a map's own perplexity would blur its place.
_PERPLEXITY = 5.0
NEIGHBOURS = 15
_ROUNDS = 8  # after which a point moves by far less than the kernel's width
_REPEAT_TOLERANCE = 1e-9  # of the squared distance to the farthest neighbour


def place(neighbours: tf.Tensor, distances: tf.Tensor, space: Space, width: float) -> tf.Tensor:
    """Positions `(count, dim)` from the neighbours' positions and their distances in the data.

    Each point minimises its own attraction `Σ p log(1 + s)`. It starts on the neighbour that
    does so best, so it joins one cluster and never hangs between two. Repulsion is left out:
    in a finished map it is close to level wherever there are points.
    """
    points = from_tangent(tf.cast(neighbours, tf.float64))
    squared = tf.square(distances)
    weights = tf.cast(calibrate(squared, _PERPLEXITY), tf.float64)

    def spread(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        return 1 + 2 * space.separation(a, b) / width**2

    costs = tf.math.log(spread(points[:, :, None], points[:, None])) @ weights[..., None]
    position = tf.gather(points, tf.argmin(costs[..., 0], axis=1), batch_dims=1)
    for _ in range(_ROUNDS):
        position = space.midpoint(points, weights / spread(position[:, None], points))

    # A row that is already in the map stays where it is.
    farthest = tf.reduce_max(tf.where(tf.math.is_finite(squared), squared, 0), axis=1)
    is_repeat = tf.reduce_min(squared, axis=1) <= _REPEAT_TOLERANCE * farthest
    original = tf.gather(points, tf.argmin(squared, axis=1), batch_dims=1)
    return to_tangent(tf.where(is_repeat[:, None], original, position))


def to_output(positions: tf.Tensor, space: Space) -> tf.Tensor:
    """What users get: float32 coordinates of a flat map, or float64 ones in the Poincaré ball."""
    coordinates = space.coordinates(positions)
    return coordinates if space.curved else tf.cast(coordinates, tf.float32)
