from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.geometry import Geometry
from hypkeras.layers import NodeBias, PolarEmbedding, PolarInnerProduct
from hypkeras.losses import SkipGramLoss
from hypkeras.models.graph_model import GraphModel
from hypkeras.optimizers import PolarSGD


@keras.saving.register_keras_serializable("hypkeras")
class PolarSkipGram(GraphModel):
    """The model of Chamberlain et al. (2017), for `data.walk_pairs`.

    It maps `(inputs, candidates)` to the score of each candidate as the input's context.

    Args:
        bias: Learn a bias for each context node, as the authors' code does. Without it the
            model is their equations as printed.
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: Geometry = "hyperbolic",
        seed: int | None = None,
        bias: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(nodes, dim, geometry, seed, **kwargs)
        count = len(self.nodes)
        self.context = PolarEmbedding(
            count, dim, geometry, "zeros", dtype=self.dtype, name="context"
        )
        self.bias = NodeBias(count, dtype=self.dtype, name="bias") if bias else None
        self.score = PolarInnerProduct(dtype=self.dtype, name="score")
        random = np.random.default_rng(seed)
        for layer in (self.embedding, self.context):
            layer.table.assign(_patch(count, dim, random))

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        nodes, candidates = inputs
        scores = self.score([self.embedding(nodes)[:, None], self.context(candidates)])
        return scores if self.bias is None else scores + self.bias(candidates)

    def compile_defaults(self) -> dict[str, Any]:
        loss = SkipGramLoss(dtype=self.dtype)
        return {**super().compile_defaults(), "optimizer": PolarSGD(), "loss": loss}

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "bias": self.bias is not None}


def _patch(count: int, dim: int, random: np.random.Generator) -> np.ndarray:
    """The authors' start, `r ~ U[1, 1.5)` and `θ ~ U[0, 0.2)`: small beside its radius."""
    radius, angle = random.uniform(1, 1.5, (count, 1)), random.uniform(0, 0.2, (count, 1))
    aside = abs(random.standard_normal((count, dim - 1)))
    aside /= np.linalg.norm(aside, axis=1, keepdims=True)
    return radius * np.hstack([np.cos(angle), np.sin(angle) * aside])
