from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry.points import checked
from hypkeras.layers.distance_score import DistanceScore


@keras.saving.register_keras_serializable("hypkeras")
class LinkScore(DistanceScore):
    """The logit `sharpness * (threshold - log cosh d)` that polar points `[a, b]` are linked.

    Two tensors `(..., 1 + dim)` that broadcast give `(...)`. It is exact at any radius.

    Args:
        sharpness: How fast the logit falls with distance.
        threshold: Where its one weight starts: the `log cosh d` at which a link is an even bet.
        geometry: `"hyperbolic"`, or `"euclidean"`, where `1 + d² / 2` stands for `cosh d`.
    """

    def __init__(
        self,
        sharpness: float = 4.0,
        threshold: float = 3.0,
        geometry: str = "hyperbolic",
        **kwargs: Any,
    ) -> None:
        super().__init__(sharpness, geometry, **kwargs)
        self.first_threshold = float(threshold)
        start = keras.initializers.Constant(self.first_threshold)
        self.threshold = self.add_weight(name="threshold", shape=(1,), initializer=start)

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        a, b = self.widened(*inputs)
        return self.logits(checked(a), checked(b))

    def logits(self, a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        log_cosh = tf.math.log1p(self.space.separation(a, b))
        threshold = tf.cast(tf.reshape(self.threshold.value, []), log_cosh.dtype)
        return self.sharpness * (threshold - log_cosh)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "threshold": self.first_threshold}
