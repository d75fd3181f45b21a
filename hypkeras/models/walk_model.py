from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_positive
from hypkeras.geometry import from_tangent
from hypkeras.layers import NodeBias, WalkScore
from hypkeras.losses import WindowLoss
from hypkeras.models.graph_model import GraphModel


@keras.saving.register_keras_serializable("hypkeras")
class WalkModel(GraphModel):
    """Skip-gram on the whole walks of `data.walks`, scored by distance.

    It maps ids `(walks, length)` to `layers.WalkScore`'s logits `(walks, length, 2 * length)`.

    Args:
        nodes, dim, geometry, seed: As in `GraphModel`, which also takes an `initializer`.
        sharpness: How fast a pair's logit falls with distance.
        zoom: Pairs are scored as if radii and biases were this many times smaller. Walks train best
            where space is nearly flat, and with a zoom the points still lie where radii can carry
            popularity. Multiply both starts and the optimizer's rate by it, and give the
            optimizer a `curvature` of `zoom**-2`.
        bias_initializer: For the nodes' biases. With a structural start, use
            `initializers.BalancedBias`, or the first steps will spoil that start.

    Example:

    ```python
    graph = hk.as_graph(nx.les_miserables_graph())
    model = hk.models.WalkModel(graph.nodes, dim=8, seed=0)
    model.compile()
    model.fit(hk.data.walks(graph, walks_per_node=10, seed=0), verbose=0)
    ```
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: str = "hyperbolic",
        seed: int | None = None,
        sharpness: float = 3.0,
        *,
        zoom: float = 1.0,
        bias_initializer: Any = "zeros",
        **kwargs: Any,
    ) -> None:
        super().__init__(nodes, dim, geometry, seed, **kwargs)
        self.zoom = check_positive("zoom", zoom)
        self.bias = NodeBias(len(self.nodes), bias_initializer, **self.layer_options("bias"))
        self.score = WalkScore(sharpness, geometry, **self.layer_options("score"))

    def call(self, walks: tf.Tensor) -> tf.Tensor:
        points = from_tangent(self.embedding.rows(walks) / self.zoom)
        return self.score.logits(points, self.bias(walks) / self.zoom)

    def compile_defaults(self) -> dict[str, Any]:
        return {**super().compile_defaults(), "loss": WindowLoss(dtype=self.dtype)}

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.score.sharpness, "zoom": self.zoom}
