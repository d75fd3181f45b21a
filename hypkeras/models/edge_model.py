from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.layers import BlockScore
from hypkeras.losses import RankingLoss
from hypkeras.models.graph_model import GraphModel


@keras.saving.register_keras_serializable("hypkeras")
class EdgeModel(GraphModel):
    """Ranks each node's neighbours by distance, on the batches of `data.edge_blocks`.

    It maps ids `(blocks, anchors)` and `(blocks, candidates)` to logits
    `(blocks, anchors, candidates)`.

    Args:
        nodes, dim, geometry, seed: As in `GraphModel`, which also takes an `initializer`.
        sharpness: How fast a pair's logit falls with distance; see `layers.BlockScore`.
        dtype: Deep trees need angles too fine for float32.

    Example:

    ```python
    graph = hk.as_graph(nx.balanced_tree(3, 4))
    start = hk.initializers.SpanningTree(graph, seed=0)
    model = hk.models.EdgeModel(graph.nodes, dim=2, initializer=start)
    model.compile()
    model.fit(hk.data.edge_blocks(graph, seed=0), verbose=0)
    ```
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: str = "hyperbolic",
        seed: int | None = None,
        sharpness: float = 1.0,
        dtype: str = "float64",
        **kwargs: Any,
    ) -> None:
        super().__init__(nodes, dim, geometry, seed, dtype=dtype, **kwargs)
        self.score = BlockScore(sharpness, geometry, **self.layer_options("score"))

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        # One lookup gives the optimizer one list of rows.
        points = self.embedding.lookup(tf.concat(inputs, axis=-1))
        sizes = [keras.ops.shape(ids)[-1] for ids in inputs]
        anchors, candidates = tf.split(points, sizes, axis=-2)
        return self.score.logits(anchors, candidates)

    def compile_defaults(self) -> dict[str, Any]:
        return {**super().compile_defaults(), "loss": RankingLoss()}

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.score.sharpness}
