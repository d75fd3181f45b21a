from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry import Geometry
from hypkeras.layers import NodeBias, WalkScore
from hypkeras.losses import WindowLoss
from hypkeras.models.graph_model import GraphModel


@keras.saving.register_keras_serializable("hypkeras")
class WalkModel(GraphModel):
    """Skip-gram on the whole walks of `data.walks`, scored by distance.

    Args:
        sharpness: How fast a pair's logit falls with distance; see `layers.WalkScore`.
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: Geometry = "hyperbolic",
        seed: int | None = None,
        sharpness: float = 3.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(nodes, dim, geometry, seed, **kwargs)
        self.bias = NodeBias(len(self.nodes), dtype=self.dtype, name="bias")
        self.score = WalkScore(sharpness, geometry, dtype=self.dtype, name="score")

    def call(self, walks: tf.Tensor) -> tf.Tensor:
        return self.score([self.embedding(walks), self.bias(walks)])

    def compile_defaults(self) -> dict[str, Any]:
        return {**super().compile_defaults(), "loss": WindowLoss(dtype=self.dtype)}

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.score.sharpness}
