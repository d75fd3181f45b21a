from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.initializers import Patch
from hypkeras.layers import NodeBias, PolarEmbedding
from hypkeras.losses import SkipGramLoss
from hypkeras.models.graph_model import GraphModel
from hypkeras.optimizers import PolarSGD


@keras.saving.register_keras_serializable("hypkeras")
class PolarSkipGram(GraphModel):
    """The model of Chamberlain et al. (2017), for `data.walk_pairs`.

    It maps ids `(pairs,)` and `(pairs, candidates)` to the score of each candidate as the input's
    context, `(pairs, candidates)`.

    Args:
        nodes, dim, geometry, seed: As in `GraphModel`.
        bias: Learn a bias for each context node, as the authors' code does. Without it the
            model is their equations as printed.
        initializer: For both the input and the context points; `initializers.Patch` by default.

    Example:

    ```python
    graph = hk.as_graph(nx.karate_club_graph())
    model = hk.models.PolarSkipGram(graph.nodes, dim=2, seed=0)
    model.compile(hk.optimizers.PolarSGD(learning_rate=1.0))
    model.fit(hk.data.walk_pairs(graph, seed=0), verbose=0)
    ```
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: str = "hyperbolic",
        seed: int | None = None,
        bias: bool = True,
        *,
        initializer: Any = None,
        **kwargs: Any,
    ) -> None:
        inputs = Patch(seed) if initializer is None else initializer
        contexts = Patch(seed, draw=1) if initializer is None else initializer
        super().__init__(nodes, dim, geometry, seed, initializer=inputs, **kwargs)
        count = len(self.nodes)
        self.context = PolarEmbedding(
            count, dim, geometry, contexts, **self.layer_options("context")
        )
        self.bias = NodeBias(count, **self.layer_options("bias")) if bias else None

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        nodes, candidates = inputs
        # `r_a r_b cos θ` is the dot product of the rows as the tables store them.
        products = self.embedding.rows(nodes)[:, None] * self.context.rows(candidates)
        scores = tf.reduce_sum(products, axis=-1)
        return scores if self.bias is None else scores + self.bias(candidates)

    def compile_defaults(self) -> dict[str, Any]:
        return {
            **super().compile_defaults(),
            "optimizer": PolarSGD(),
            "loss": SkipGramLoss(dtype=self.dtype),
        }

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "bias": self.bias is not None}
