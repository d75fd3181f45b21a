from typing import Any

import keras

from hypkeras.optimizers.row_optimizer import RowOptimizer


@keras.saving.register_keras_serializable("hypkeras")
class RiemannianSGD(RowOptimizer):
    """Exact Riemannian descent: each point follows the geodesic down its gradient.

    To first order that is `θ -= η ∂E/∂θ / sinh² r`, where the paper divides by `sinh r`.

    Args:
        learning_rate: `η`, a number or a schedule.
    """

    def __init__(self, learning_rate: Any = 0.1, **kwargs: Any) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
