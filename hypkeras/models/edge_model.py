from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.geometry import Geometry
from hypkeras.layers import BlockScore
from hypkeras.losses import RankingLoss
from hypkeras.models.graph_model import GraphModel


@keras.saving.register_keras_serializable("hypkeras")
class EdgeModel(GraphModel):
    """Ranks each node's neighbours by distance, on the batches of `data.edge_blocks`.

    It works in float64, because deep trees need angles too fine for float32.
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: Geometry = "hyperbolic",
        seed: int | None = None,
        sharpness: float = 1.0,
        dtype: str = "float64",
        **kwargs: Any,
    ) -> None:
        super().__init__(nodes, dim, geometry, seed, dtype=dtype, **kwargs)
        self.score = BlockScore(sharpness, geometry, dtype=self.dtype, name="score")

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        anchors, candidates = inputs
        points = self.embedding(tf.concat([anchors, candidates], axis=-1))
        return self.score(tf.split(points, [anchors.shape[-1], candidates.shape[-1]], axis=-2))

    def compile_defaults(self) -> dict[str, Any]:
        return {**super().compile_defaults(), "loss": RankingLoss()}

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.score.sharpness}
