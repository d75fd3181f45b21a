from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.keras_workarounds import (
    HOST,
    compiled_if,
    viewed,
)
from hypkeras.forces.pairs import pair_gradient
from hypkeras.layers import LinkScore
from hypkeras.models.looped_model import LoopedModel
from hypkeras.optimizers import PolarAdam

_FEWEST_COMPILED = 200_000  # coordinates, from which XLA repays its compiling on the table's ops
_LOSS = keras.losses.BinaryCrossentropy


@keras.saving.register_keras_serializable("hypkeras")
class LinkModel(LoopedModel):
    """Says whether two nodes are linked by whether they lie within one learned distance.

    It maps ids `(pairs, 2)` to logits `(pairs, 1)`, for `data.node_pairs`. Far from the origin
    `log cosh d ≈ r_a + r_b + 2 log sin(θ / 2)`, so a node's radius comes to say how popular it
    is, and its direction what it is like.

    With its default loss, no metrics and one replica, a compiled loop gives the gradient.
    Otherwise TensorFlow gives the same one, several times more slowly.

    Args:
        nodes, dim, geometry, seed: As in `GraphModel`, which also takes an `initializer`.
        sharpness, threshold: As in `layers.LinkScore`.

    Example:

    ```python
    graph = hk.as_graph(nx.les_miserables_graph())
    start = hk.initializers.Popularity(graph, seed=0)
    model = hk.models.LinkModel(graph.nodes, dim=6, initializer=start)
    model.compile()
    model.fit(hk.data.node_pairs(graph, model, seed=0), epochs=20, verbose=0)
    ```
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: str = "hyperbolic",
        seed: int | None = None,
        sharpness: float = 4.0,
        threshold: float = 3.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(nodes, dim, geometry, seed, **kwargs)
        self.score = LinkScore(sharpness, threshold, geometry, **self.layer_options("score"))

    def call(self, pairs: tf.Tensor) -> tf.Tensor:
        points = self.embedding.lookup(pairs)
        return self.score.logits(points[:, :1], points[:, 1:])

    def compile_defaults(self) -> dict[str, Any]:
        return {
            **super().compile_defaults(),
            "optimizer": PolarAdam(),
            "loss": _LOSS(from_logits=True),
        }

    def loop_takes(self, loss: Any) -> bool:
        return type(loss) is _LOSS and _settings(loss) == _settings(_LOSS(from_logits=True))

    @property
    def is_worth_compiling(self) -> bool:
        return len(self.nodes) * self.dim >= _FEWEST_COMPILED

    def loop_gradients(self, data: Any) -> tuple[tf.Tensor, list[tf.Tensor]]:
        pairs, labels, weights = keras.utils.unpack_x_y_sample_weight(data)
        weights = tf.ones_like(labels) if weights is None else weights
        compiled = partial(compiled_if, self.is_worth_compiling)
        tangent = tf.convert_to_tensor(self.embedding.table.value)
        features = compiled(self.space.pair_features)(tangent)
        inputs = [
            features,
            tf.convert_to_tensor(self.score.threshold.value),
            tf.cast(pairs, tf.int32),
            *(tf.reshape(tf.cast(part, tf.float32), [-1]) for part in (labels, weights)),
        ]
        with tf.device(HOST):
            loss, slope, threshold_slope = tf.py_function(self._on_host, inputs, [self.dtype] * 3)
        slope = tf.ensure_shape(slope, features.shape)
        table_slope = compiled(self._table_slope)(tangent, slope)
        return tf.ensure_shape(loss, []), [table_slope, tf.reshape(threshold_slope, [1])]

    def _on_host(self, *tensors: tf.Tensor) -> tuple[np.ndarray, ...]:
        features, threshold, *batch = viewed(*tensors)
        found = pair_gradient(features, threshold[0], self.score.sharpness, *batch)
        return tuple(np.asarray(part, features.dtype) for part in found)

    def _table_slope(self, tangent: tf.Tensor, feature_slope: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            tape.watch(tangent)
            features = self.space.pair_features(tangent)
        return tape.gradient(features, tangent, output_gradients=feature_slope)

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "sharpness": self.score.sharpness,
            "threshold": self.score.first_threshold,
        }


def _settings(loss: keras.losses.Loss) -> dict[str, Any]:
    return {**loss.get_config(), "name": None}
