from typing import Any

import keras
import tensorflow as tf

from hypkeras.layers.flat_embedding import FlatEmbedding
from hypkeras.layers.pair_kernel import PairKernel
from hypkeras.layers.polar_embedding import PolarEmbedding
from hypkeras.layers.precise_layer import PreciseLayer

# In kernel widths. A map that starts as a speck lets any point pass any other.
START_SPREAD = 0.01


@keras.saving.register_keras_serializable("hypkeras")
class TSNEEmbedding(PreciseLayer):
    """Holds a map, and turns ids `(count,)` into their log-similarities `(count, count)`.

    Args:
        input_dim: The number of points.
        dim: The dimension of the map.
        tail: The kernel's degrees of freedom, as in `PairKernel`.
        geometry: `"euclidean"`, or `"hyperbolic"`, whose positions are `radius * direction`.
        width: The kernel's width.
        seed: For the random start.
        initializer: Another start: an initializer, or an array `(input_dim, dim)`.
    """

    def __init__(
        self,
        input_dim: int,
        dim: int = 2,
        tail: float = 1.0,
        geometry: str = "euclidean",
        width: float = 1.0,
        seed: int | None = None,
        initializer: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.seed = seed
        self.kernel = PairKernel(tail, geometry, width, dtype=self.dtype)
        if initializer is None:
            initializer = keras.initializers.RandomNormal(stddev=START_SPREAD * width, seed=seed)
        table_class = PolarEmbedding if self.kernel.space.curved else FlatEmbedding
        self.map = table_class(
            input_dim, dim, initializer=initializer, dtype=self.dtype, trainable=self.trainable
        )
        self.built = True

    @property
    def table(self) -> keras.Variable:
        """The positions, `(input_dim, dim)`: `radius * direction` if hyperbolic."""
        return self.map.table

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return self.kernel(self.map.rows(tf.reshape(ids, [-1])))

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            **self.kernel.settings,
            "trainable": bool(self.trainable_weights),
            "input_dim": self.map.input_dim,
            "dim": self.map.dim,
            "seed": self.seed,
        }
