from collections.abc import Hashable, Iterable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_positive
from hypkeras.basics.keras_workarounds import HOST, viewed
from hypkeras.forces.windows import Windows
from hypkeras.geometry import from_tangent
from hypkeras.layers import NodeBias, WalkScore
from hypkeras.layers.walk_score import stranger_rows
from hypkeras.losses import WindowLoss
from hypkeras.models.looped_model import LoopedModel

# Beyond the plane, a hub ends this much further in for each factor of e in its degree.
# Neighbours then rank far better, and classes as well.
_RADIUS_PER_LOG_DEGREE = 0.35
# In the plane, the radius has to part communities too, so it only falls as this power of degree.
_PLANE_DEGREE_POWER = -0.05
# Of the logarithm of degree. A trend over degrees more alike than this is chance.
_LEAST_DEGREE_VARIANCE = 0.1


@keras.saving.register_keras_serializable("hypkeras")
class WalkModel(LoopedModel):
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

    def put_hubs_inside(self, degree: np.ndarray, median_radius: float = 6.0) -> None:
        """Call this after training, in which the biases said how popular each node is.

        Distances need its radius to say so. A flat model is left as it is.

        Args:
            degree: `(nodes,)`, as in `Graph.degree`.
            median_radius: Where a node of median degree ends, in more than two dimensions. In two,
                only the trend of radius with degree changes.
        """
        if not self.space.curved:
            return
        tangent = self.embedding.table.numpy()
        radius_now = np.sqrt(np.einsum("ij,ij->i", tangent, tangent))
        radius_now = np.maximum(radius_now, np.finfo(tangent.dtype).eps)
        is_linked = degree > 0
        log_degree = np.log(np.maximum(degree, 0.5))
        log_degree -= np.median(log_degree[is_linked])
        if self.dim > 2:
            radius = median_radius - _RADIUS_PER_LOG_DEGREE * log_degree
        else:
            radius = radius_now
            variance = log_degree[is_linked].var() + _LEAST_DEGREE_VARIANCE
            trend = np.cov(log_degree[is_linked], np.log(radius[is_linked]))[0, 1] / variance
            radius = radius * np.exp(min(_PLANE_DEGREE_POWER - trend, 0) * log_degree)
        tangent *= (radius / radius_now).astype(tangent.dtype)[:, None]
        self.embedding.table.assign(tangent)

    def compile_defaults(self) -> dict[str, Any]:
        return {**super().compile_defaults(), "loss": WindowLoss(dtype=self.dtype)}

    def loop_takes(self, loss: Any) -> bool:
        takes_mean = getattr(loss, "reduction", None) == "sum_over_batch_size"
        return type(loss) is WindowLoss and takes_mean and self.dtype == "float32"

    def uses_loop(self, data: Any) -> bool:
        _, _, sample_weight = keras.utils.unpack_x_y_sample_weight(data)
        return sample_weight is None and super().uses_loop(data)

    def loop_gradients(self, data: Any) -> tuple[tf.Tensor, list[tf.IndexedSlices]]:
        walks, stretches = (tf.cast(part, tf.int32) for part in data[:2])
        count, length = keras.ops.shape(walks)
        ids = tf.reshape(walks, [-1])
        rows = [tf.gather(weight.value, ids) for weight in self.weights]
        weights = tf.cast(self.loss.pair_weights(length), tf.float32)
        inputs = [*rows, stretches, stranger_rows(count, length), weights]
        with tf.device(HOST):
            loss, *slopes = tf.py_function(self._on_host, inputs, [tf.float32] * 3)
        gradients = [
            tf.IndexedSlices(tf.ensure_shape(slope, own.shape), ids, tf.constant([*weight.shape]))
            for slope, own, weight in zip(slopes, rows, self.weights, strict=True)
        ]
        return tf.ensure_shape(loss, []), gradients

    def _on_host(self, *tensors: tf.Tensor) -> tuple[Any, ...]:
        tangent, bias, stretches, strangers, weights = viewed(*tensors)
        windows = Windows(
            sharpness=self.score.sharpness,
            zoom=self.zoom,
            curved=self.space.curved,
            weights=weights,
        )
        found = windows.gradient(tangent, bias[:, 0], stretches, strangers)
        return np.float32(found.loss), found.tangent, found.bias[:, None]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.score.sharpness, "zoom": self.zoom}
