from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.layers.precise_layer import PreciseLayer


@keras.saving.register_keras_serializable("hypkeras")
class PolarDistance(PreciseLayer):
    """The distances `(...)` between two tensors of polar points `[a, b]`, `(..., 1 + dim)` each.

    Args:
        geometry: `"hyperbolic"` or `"euclidean"`.
    """

    def __init__(self, geometry: str = "hyperbolic", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.geometry = geometries.get(geometry).name

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        a, b = self.widened(*inputs)
        return geometries.distance(a, b, self.geometry)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "geometry": self.geometry}
