from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry.points import checked
from hypkeras.geometry.space import log_products
from hypkeras.layers.distance_score import DistanceScore


@keras.saving.register_keras_serializable("hypkeras")
class BlockScore(DistanceScore):
    """The logit `-sharpness * log cosh d` of every pair from two sets of polar points `[a, b]`.

    `(..., m, 1 + dim)` and `(..., n, 1 + dim)` give `(..., m, n)`, in float32.

    Args:
        sharpness: How fast a pair's logit falls with distance.
        geometry: `"hyperbolic"`, or `"euclidean"`, where `1 + d² / 2` stands for `cosh d`.
    """

    def __init__(self, sharpness: float = 1.0, geometry: str = "hyperbolic", **kwargs: Any) -> None:
        super().__init__(sharpness, geometry, **kwargs)

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        a, b = self.widened(*inputs)
        return self.logits(checked(a), checked(b))

    def logits(self, a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        left, _ = self.space.product_factors(a)
        _, right = self.space.product_factors(b)
        return -self.sharpness * log_products(left, right)
