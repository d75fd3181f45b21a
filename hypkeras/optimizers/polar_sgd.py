from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry import Space
from hypkeras.optimizers.row_optimizer import RowOptimizer


@keras.saving.register_keras_serializable("hypkeras")
class PolarSGD(RowOptimizer):
    """The step of Chamberlain et al. (2017): `r -= η ∂E/∂r` and `θ -= η ∂E/∂θ / sinh r`.

    Args:
        learning_rate: `η`, a number or a schedule.
    """

    def __init__(self, learning_rate: Any = 1.0, **kwargs: Any) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)

    def move(self, space: Space, tangent: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
        return space.polar_step(tangent, vectors, self.curvature)
