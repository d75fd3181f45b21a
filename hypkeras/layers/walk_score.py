from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.forces.windows import LEAST_PRODUCT, WALKS_A_GROUP
from hypkeras.geometry.points import checked
from hypkeras.geometry.space import log_products
from hypkeras.layers.distance_score import DistanceScore


@keras.saving.register_keras_serializable("hypkeras")
class WalkScore(DistanceScore):
    """Scores each step of a walk against its own walk, and against as many strangers.

    The logit of a pair is `b_i + b_j - sharpness * log cosh d`. The strangers are the negatives:
    step 1 of the next walk, step 2 of the one after it, and so on, round a group of 32 walks. So
    they cost no extra rows, and are independent of each other.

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
        every_step = tf.reshape(right, [-1, right.shape[-1]])
        strangers = tf.gather(every_step, stranger_rows(*keras.ops.shape(biases)))
        partners = tf.concat([right, strangers], axis=1)
        return -self.sharpness * log_products(left, partners, least=LEAST_PRODUCT)


def stranger_rows(walks: int | tf.Tensor, length: int | tf.Tensor) -> tf.Tensor:
    """`(walks, length)`: where each walk's strangers stand among all the steps of the batch."""
    walk, step = tf.range(walks)[:, None], tf.range(length)
    # The last group also takes the walks that are left over.
    last = tf.maximum(walks // WALKS_A_GROUP - 1, 0) * WALKS_A_GROUP
    first = tf.minimum(walk // WALKS_A_GROUP * WALKS_A_GROUP, last)
    size = tf.where(first == last, walks - last, WALKS_A_GROUP)
    ahead = 1 + step % tf.maximum(size - 1, 1)
    return (first + (walk - first + ahead) % size) * length + step
