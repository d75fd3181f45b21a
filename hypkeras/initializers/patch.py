from typing import Any

import keras
import numpy as np
import tensorflow as tf

# From the authors' published code.
_RADII = 1.0, 1.5
_ANGLES = 0.0, 0.2


@keras.saving.register_keras_serializable("hypkeras")
class Patch(keras.initializers.Initializer):
    """The start of Chamberlain et al.: `r ~ U[1, 1.5)` and `θ ~ U[0, 0.2)` from the first axis.

    The patch is small beside its distance from the origin. It gives `radius * direction`,
    `(count, dim)`.

    Args:
        seed: For the draws.
        draw: Which of the seed's patches to give, so that two tables can share a seed.
    """

    def __init__(self, seed: int | None = None, draw: int = 0) -> None:
        self.seed = seed
        self.draw = draw

    def __call__(self, shape: tuple[int, int], dtype: str | None = None) -> tf.Tensor:
        count, dim = shape
        random = np.random.default_rng(self.seed)
        for _ in range(1 + self.draw):
            radius = random.uniform(*_RADII, size=(count, 1))
            angle = random.uniform(*_ANGLES, size=(count, 1))
            aside = abs(random.standard_normal((count, dim - 1)))
        aside /= np.linalg.norm(aside, axis=1, keepdims=True)
        tangent = radius * np.hstack([np.cos(angle), np.sin(angle) * aside])
        return tf.constant(tangent.astype(dtype or keras.config.floatx()))

    def get_config(self) -> dict[str, Any]:
        return {"seed": self.seed, "draw": self.draw}
