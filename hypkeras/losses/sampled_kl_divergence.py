from typing import Any

import keras
import tensorflow as tf

from hypkeras.layers import PairKernel

# The normaliser is one sum over all rows, so a few dozen strangers for each estimate it well.
_STRANGERS = 64
# In kernel widths. Within this reach a row is left to the KL term.
_GUIDE_WIDTH = 2.0


@keras.saving.register_keras_serializable("hypkeras")
class SampledKLDivergence(keras.losses.Loss):
    """t-SNE's `KL(P || Q)`, less a constant, estimated from a batch of `data.neighbour_pairs`.

    `y_pred` is positions `(2 * pairs, dim)`. Rows `2i` and `2i + 1` are a pair drawn from `P`, and
    rows of different pairs estimate the normaliser.

    Args:
        tail: The kernel's degrees of freedom, as in `layers.PairKernel`.
        geometry: `"euclidean"`, or `"hyperbolic"`, whose positions are `radius * direction`.
        width: The kernel's width.
        guidance: The weight of a second term, which draws each row to its position in `y_true`.
            A finished map there spares the encoder the search for a layout.
    """

    def __init__(
        self,
        tail: float = 1.0,
        geometry: str = "euclidean",
        width: float = 1.0,
        guidance: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.kernel = PairKernel(tail, geometry, width)
        self.guide = PairKernel(geometry=geometry, width=_GUIDE_WIDTH * width)
        self.guidance = guidance

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        first, second = y_pred[::2], y_pred[1::2]
        pairs = tf.range(tf.shape(first)[0])
        distinct = pairs[:, None] != pairs[:_STRANGERS]
        similarities = tf.exp(self.kernel.between(first[:, None], second[None, :_STRANGERS]))
        total = tf.reduce_sum(tf.where(distinct, similarities, 0))
        normaliser = total / tf.reduce_sum(tf.cast(distinct, total.dtype))
        loss = tf.math.log(normaliser) - self.kernel.between(first, second)
        if not self.guidance:
            return loss
        astray = -self.guide.between(y_true, y_pred)
        return loss + self.guidance * (astray[::2] + astray[1::2]) / 2

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), **self.kernel.settings, "guidance": self.guidance}
