from typing import Any

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.basics.assertions import refuse_where
from hypkeras.geometry.points import checked
from hypkeras.layers.moderation import moderated
from hypkeras.layers.precise_layer import PreciseLayer


@keras.saving.register_keras_serializable("hypkeras")
class PolarPooling(PreciseLayer):
    """Turns sets of polar points `(..., count, 1 + dim)` into their midpoints `(..., 1 + dim)`.

    Call it on `points`, or on `[points, weights]` with weights `(..., count)` of at least 0.
    Masked points have no say, and a set in which none has any gives the origin.

    Args:
        geometry: `"hyperbolic"`, or `"euclidean"` for the mean.

    Example:

    ```python
    basket = keras.Input((None,), dtype="int32")
    items = hk.layers.PolarEmbedding(input_dim=100, dim=8, mask_zero=True)(basket)
    model = keras.Model(basket, hk.layers.PolarPooling()(items))
    print(model(np.array([[4, 7, 0, 0]])))
    ```
    """

    def __init__(self, geometry: str = "hyperbolic", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.space = geometries.get(geometry)
        self.supports_masking = True

    def call(
        self, inputs: Any, weights: Any = None, mask: Any = None, inputs_mask: Any = None
    ) -> tf.Tensor:
        # Keras calls the mask `inputs_mask` when the weights come as an argument of their own.
        mask = inputs_mask if mask is None else mask
        if isinstance(inputs, list | tuple):
            inputs, weights = inputs
            mask = mask[0] if isinstance(mask, list | tuple) else mask
        (points,) = self.widened(inputs)
        shares = self._shares(points, weights)
        if mask is not None:
            is_present = tf.cast(mask, tf.bool)
            shares = tf.where(is_present, shares, tf.zeros_like(shares))
            points = tf.where(is_present[..., None], points, tf.zeros_like(points))
        total = tf.reduce_sum(shares, axis=-1, keepdims=True)
        is_empty = tf.cast(total == 0, points.dtype)
        points = checked(points) * (1 - is_empty[..., None])
        return moderated(self.space.midpoint(points, (shares + is_empty) / (total + is_empty)))

    def _shares(self, points: tf.Tensor, weights: tf.Tensor | None) -> tf.Tensor:
        ones = tf.ones_like(points[..., 0])
        if weights is None:
            return ones
        weights = tf.cast(weights, points.dtype)
        if len(weights.shape) < len(points.shape):  # an attention layer leaves this last axis on
            weights = weights[..., None]
        rule = "The weights of a midpoint must not be negative."
        return ones * tf.squeeze(refuse_where(weights, invalid=weights < 0, rule=rule), axis=-1)

    def compute_mask(self, inputs: Any, previous_mask: Any = None) -> tf.Tensor | None:
        """Sets of sets keep a mask, in which the empty ones are padding."""
        mask = keras.tree.flatten(previous_mask)[0]
        return None if mask is None or len(mask.shape) < 3 else keras.ops.any(mask, axis=-1)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "geometry": self.space.name}
