from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.basics.checks import check_count
from hypkeras.geometry import from_tangent, split
from hypkeras.geometry.vectors import join
from hypkeras.layers.table import Table

# A direction's gradient grows as 1 / radius. From this radius out it is left exact.
_CALM_RADIUS = 0.1
# Further in it may reach this length. A loss that is smooth at the origin, as any function of
# distances is, stays below it, and so keeps its exact gradient.
_STEEPEST_TURN = 10.0


@keras.saving.register_keras_serializable("hypkeras")
class PolarEmbedding(Table):
    """Turns ids `(...)` into polar points `(..., 1 + dim)`: the radius, then the unit direction.

    The weight holds `radius * direction`. Any value of it is a valid point, so every optimizer
    can train it; those in `hypkeras.optimizers` also respect the curvature. Gradients stay
    moderate at the origin, where the least move turns a direction right round.

    Args:
        input_dim: The number of ids.
        dim: The dimension of the space, at least 2.
        geometry: `"hyperbolic"`, or `"euclidean"` for a flat baseline.
        initializer: Gives `radius * direction`: an initializer, such as those of
            `hypkeras.initializers`, or an array `(input_dim, dim)`.

    Example:

    ```python
    table = hk.layers.PolarEmbedding(input_dim=100, dim=8)
    pairs = keras.Input((2,), dtype="int32")
    points = table(pairs)
    distances = hk.layers.PolarDistance()([points[:, 0], points[:, 1]])
    model = keras.Model(pairs, distances)
    model.compile(hk.optimizers.RiemannianAdagrad(0.1), loss="mse")
    ```
    """

    def __init__(
        self,
        input_dim: int,
        dim: int = 2,
        geometry: str = "hyperbolic",
        initializer: Any = "random_normal",
        **kwargs: Any,
    ) -> None:
        space = geometries.get(geometry)
        dim = check_count("dim", dim, least=2)
        super().__init__(input_dim, dim, initializer, weight_name="tangent", **kwargs)
        self.dim = dim
        self.geometry = geometry
        # Optimizers read this to tell a table of points from an ordinary weight.
        self.table.space = space

    @property
    def points(self) -> tf.Tensor:
        """Every row as a polar point, `(input_dim, 1 + dim)`."""
        return from_tangent(self.table.value)

    def lookup(self, ids: tf.Tensor) -> tf.Tensor:
        """The points of `ids` with no limit on their gradient: cheaper, for smooth scores."""
        return from_tangent(self.rows(ids))

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        points = self.lookup(ids)
        flat = tf.reshape(points, [-1, 1 + self.dim])
        moderated = _traced_moderation(1 + self.dim, self.dtype)(flat)
        return tf.ensure_shape(tf.reshape(moderated, tf.shape(points)), points.shape)

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape, 1 + self.dim)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "dim": self.dim, "geometry": self.geometry}


@cache
def _traced_moderation(width: int, dtype: str) -> Callable:
    # TensorFlow never frees a graph that has a custom gradient in it, so this one has its own.
    signature = [tf.TensorSpec([None, width], dtype)]
    return tf.function(_with_moderate_gradient, signature, autograph=False)


@tf.custom_gradient
def _with_moderate_gradient(points: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    def gradient(upstream: tf.Tensor) -> tf.Tensor:
        radius, _ = split(points)
        outward, turn = split(upstream)
        turn_length = tf.norm(turn, axis=-1, keepdims=True)
        allowed = radius * tf.maximum(turn_length / _CALM_RADIUS, _STEEPEST_TURN)
        return join(outward, turn * allowed / tf.maximum(turn_length, allowed))

    return tf.identity(points), gradient
