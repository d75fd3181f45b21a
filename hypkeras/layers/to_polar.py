from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_positive
from hypkeras.geometry.points import from_tangent_within
from hypkeras.layers.moderation import moderated
from hypkeras.layers.precise_layer import PreciseLayer

# Within it, float32 still tells apart two points that are a thousandth from each other.
MAX_RADIUS = 6.0


@keras.saving.register_keras_serializable("hypkeras")
class ToPolar(PreciseLayer):
    """Turns any vectors `(..., dim)` into polar points `(..., 1 + dim)`.

    A vector keeps its direction, and its length `l` becomes the radius
    `max_radius * tanh(l / max_radius)`: about `l` while that is short, and never beyond the bound.

    Args:
        max_radius: The bound.

    Example:

    ```python
    head = [hk.layers.ToPolar(), hk.layers.PolarPrototypes(classes=10)]
    model = keras.Sequential([keras.Input((64,)), keras.layers.Dense(4), *head])
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    ```
    """

    def __init__(self, max_radius: float = MAX_RADIUS, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.max_radius = check_positive("max_radius", max_radius)
        self.supports_masking = True

    def build(self, input_shape: tuple) -> None:
        if (input_shape[-1] or 0) < 2:
            raise ValueError(
                f"A direction needs vectors of at least 2 numbers. Received shape {input_shape}."
            )

    def call(self, vectors: tf.Tensor) -> tf.Tensor:
        (vectors,) = self.widened(vectors)
        return moderated(from_tangent_within(vectors, self.max_radius))

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape[:-1], 1 + input_shape[-1])

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "max_radius": self.max_radius}
