from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry.points import checked
from hypkeras.geometry.space import log_products
from hypkeras.layers.distance_score import DistanceScore

# With the biases folded in, a product may truly be below 1, but no trained one is this small.
_LEAST_PRODUCT = 1e-6


@keras.saving.register_keras_serializable("hypkeras")
class WalkScore(DistanceScore):
    """Scores each step of a walk against its own walk and against the next walk in the batch.

    The logit of a pair is `b_i + b_j - sharpness * log cosh d`. The next walk supplies the
    negatives, so they cost no extra rows.

    Inputs are polar points `(walks, length, 1 + dim)` and biases `(walks, length)`, as a list.
    The output is `(walks, length, 2 * length)`, own walk first.

    Args:
        sharpness: How fast a pair's logit falls with distance.
        geometry: `"hyperbolic"`, or `"euclidean"`, where `1 + d² / 2` stands for `cosh d`.
    """

    def __init__(self, sharpness: float = 3.0, geometry: str = "hyperbolic", **kwargs: Any) -> None:
        super().__init__(sharpness, geometry, **kwargs)

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        points, biases = self.widened(*inputs)
        return self.logits(checked(points), biases)

    def logits(self, points: tf.Tensor, biases: tf.Tensor) -> tf.Tensor:
        # Folded into the factors, the biases cost nothing per pair, forwards or backwards.
        scale = tf.exp(-biases / self.sharpness)[..., None]
        left, right = (scale * factor for factor in self.space.product_factors(points))
        next_walk = tf.concat([right[1:], right[:1]], axis=0)
        both_walks = tf.concat([right, next_walk], axis=1)
        return -self.sharpness * log_products(left, both_walks, least=_LEAST_PRODUCT)
