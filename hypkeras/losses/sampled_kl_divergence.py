from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry import Geometry
from hypkeras.layers import PairKernel


@keras.saving.register_keras_serializable("hypkeras")
class SampledKLDivergence(keras.losses.Loss):
    """t-SNE's `KL(P || Q)`, less a constant, estimated from a batch of `data.neighbour_pairs`.

    Rows `2i` and `2i + 1` of `y_pred` are the positions of a pair drawn from `P`; rows of
    different pairs estimate the normaliser. `layers.PairKernel` describes the kernel.

    Args:
        guidance: The weight of a second term, which draws each row to its position in `y_true`.
            A finished map there spares the encoder the search for a layout.
    """

    def __init__(
        self,
        tail: float = 1.0,
        geometry: Geometry = "euclidean",
        width: float = 1.0,
        guidance: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.kernel, self.guidance = PairKernel(tail, geometry, width), guidance
        self.guide = PairKernel(1.0, geometry, 2 * width)

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        first, second = y_pred[::2], y_pred[1::2]
        # A few dozen strangers for each row are enough, as the normaliser is one sum over all.
        strangers, rows = second[:64], tf.range(tf.shape(first)[0])
        distinct = rows[:, None] != rows[:64]
        similar = tf.where(
            distinct, tf.exp(self.kernel.between(first[:, None], strangers[None])), 0
        )
        normaliser = tf.reduce_sum(similar) / tf.reduce_sum(tf.cast(distinct, similar.dtype))
        loss = tf.math.log(normaliser) - self.kernel.between(first, second)
        if not self.guidance:
            return loss
        astray = -self.guide.between(y_true, y_pred)
        return loss + self.guidance * (astray[::2] + astray[1::2]) / 2

    def get_config(self) -> dict[str, Any]:
        kernel = {name: getattr(self.kernel, name) for name in ("tail", "geometry", "width")}
        return {**super().get_config(), **kernel, "guidance": self.guidance}
