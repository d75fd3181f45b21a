from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_choice, check_count
from hypkeras.geometry import GEOMETRIES, Geometry, from_tangent
from hypkeras.layers.table import Table


@keras.saving.register_keras_serializable("hypkeras")
class PolarEmbedding(Table):
    """Turns ids `(...)` into points `(..., 1 + dim)`: the radius, then the unit direction.

    The weight holds `radius * direction`. Any value of it is a valid point, so every optimizer
    can train it; those in `hypkeras.optimizers` also respect the curvature.

    Args:
        input_dim: The number of ids.
        dim: The dimension of the space, at least 2.
        geometry: `"hyperbolic"`, or `"euclidean"` for a flat baseline.
        initializer: Gives `radius * direction`. By default, small random vectors.
    """

    def __init__(
        self,
        input_dim: int,
        dim: int = 2,
        geometry: Geometry = "hyperbolic",
        initializer: Any = "random_normal",
        **kwargs: Any,
    ) -> None:
        super().__init__(input_dim, **kwargs)
        check_choice("geometry", geometry, GEOMETRIES)
        self.dim = check_count("dim", dim, least=2)
        self.geometry = geometry
        self.initializer = keras.initializers.get(initializer)
        self.table = self.add_weight(
            name="tangent", shape=(self.input_dim, self.dim), initializer=self.initializer
        )
        # Optimizers read this to tell a table of points from an ordinary weight.
        self.table.geometry = geometry
        self.built = True

    @property
    def points(self) -> tf.Tensor:
        """Every row as a point, `(input_dim, 1 + dim)`."""
        return from_tangent(self.table.value)

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return from_tangent(self.rows(ids))

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape, 1 + self.dim)

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "dim": self.dim,
            "geometry": self.geometry,
            "initializer": keras.initializers.serialize(self.initializer),
        }
