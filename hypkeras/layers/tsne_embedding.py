from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry import Geometry
from hypkeras.layers.flat_embedding import FlatEmbedding
from hypkeras.layers.pair_kernel import PairKernel
from hypkeras.layers.polar_embedding import PolarEmbedding


@keras.saving.register_keras_serializable("hypkeras")
class TSNEEmbedding(keras.layers.Layer):
    """Holds a map, and turns `(count,)` ids into their log-similarities `(count, count)`.

    `PairKernel` describes `tail` and `width`. A hyperbolic map is a `PolarEmbedding`.
    """

    def __init__(
        self,
        input_dim: int,
        dim: int = 2,
        tail: float = 1.0,
        geometry: Geometry = "euclidean",
        width: float = 1.0,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        kwargs.setdefault("autocast", False)
        super().__init__(**kwargs)
        self.seed = seed
        self.kernel = PairKernel(tail, geometry, width, dtype=self.dtype_policy)
        start = keras.initializers.RandomNormal(stddev=0.01 * width, seed=seed)
        holder = PolarEmbedding if self.kernel.curved else FlatEmbedding
        self.map = holder(input_dim, dim, initializer=start, dtype=self.dtype_policy)
        self.built = True

    @property
    def table(self) -> keras.Variable:
        """The positions, `(input_dim, dim)`: `radius * direction` if hyperbolic."""
        return self.map.table

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return self.kernel(self.map.rows(tf.reshape(ids, [-1])))

    def get_config(self) -> dict[str, Any]:
        kernel = {name: getattr(self.kernel, name) for name in ("tail", "geometry", "width")}
        own = {"input_dim": self.map.input_dim, "dim": self.map.dim, "seed": self.seed}
        return {**super().get_config(), **own, **kernel}
