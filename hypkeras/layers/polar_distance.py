from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_choice
from hypkeras.geometry import GEOMETRIES, Geometry, distance


@keras.saving.register_keras_serializable("hypkeras")
class PolarDistance(keras.layers.Layer):
    """The distance between two tensors of points `[a, b]` that broadcast."""

    def __init__(self, geometry: Geometry = "hyperbolic", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        check_choice("geometry", geometry, GEOMETRIES)
        self.geometry = geometry

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        a, b = inputs
        return distance(a, b, self.geometry)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "geometry": self.geometry}
