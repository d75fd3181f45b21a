from __future__ import annotations

import math
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from hypkeras.affinities import Distance
from hypkeras.basics.checks import check_choice
from hypkeras.forces.gradient import MOST_DIMENSIONS, Forces
from hypkeras.geometry import Geometry, from_tangent, product_factors
from hypkeras.layers import TSNEEmbedding
from hypkeras.losses import DistanceCorrelation, KLDivergence
from hypkeras.models.guarded_model import GuardedModel
from hypkeras.neighbours.distance import FAST_METRICS
from hypkeras.optimizers import GainsMomentum
from hypkeras.serving.map_service import MapService
from hypkeras.serving.placement import to_output

_SPARSE = "offsets", "columns", "values", "measure"


class _Memory(keras.layers.Layer):
    """Gives the mapped rows a place among the weights, after the model itself is built."""

    def keep(self, data: np.ndarray, dtype: str) -> None:
        if self.weights:
            raise ValueError("This map already remembers its rows.")
        self.rows = self.add_weight(data.shape, "zeros", dtype, trainable=False, name="rows")
        self.rows.assign(data)


@keras.saving.register_keras_serializable("hypkeras")
class TSNEModel(GuardedModel):
    """A map of `count` points, trained on the batches of `data.map_steps`.

    Dense batches go through the compiled loss, and sparse ones through the fast forces. Either
    way the logged `loss` is the true KL divergence, whatever the exaggeration.
    `layers.PairKernel` describes `tail` and `width`.

    Args:
        exaggeration: What attraction is multiplied by: a number, or a schedule over the steps.
        angle: The accuracy of the tree's repulsion; smaller is finer and slower.
        grid: Whether repulsion may use the grid where that is cheaper than the tree.
        global_weight: The weight of `losses.DistanceCorrelation`, which keeps far distances in
            order. It needs batches with landmarks.
    """

    def __init__(
        self,
        count: int,
        dim: int = 2,
        tail: float = 1.0,
        geometry: Geometry = "euclidean",
        width: float = 1.0,
        exaggeration: Any = 1.0,
        angle: float = 0.7,
        grid: bool = True,
        seed: int | None = None,
        global_weight: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.embedding = TSNEEmbedding(
            count, dim, tail, geometry, width, seed, dtype=self.dtype, name="embedding"
        )
        self.exaggeration, self.angle, self.grid = exaggeration, angle, grid
        self.global_weight = global_weight
        self.threads: int | None = None
        self.memory = _Memory(name="memory")
        self.distance: Distance | None = None
        self.built = True

    @property
    def points(self) -> np.ndarray:
        """The map, in Poincaré coordinates if it is hyperbolic."""
        return to_output(self.embedding.table.value, self.embedding.kernel.geometry).numpy()

    def remember(self, data: np.ndarray, metric: str | Distance = "euclidean") -> None:
        """Keep the mapped rows in the model, which `export` needs to place new ones."""
        distance = metric if isinstance(metric, Distance) else Distance(metric)
        check_choice("metric", distance.metric, (*FAST_METRICS, "precomputed"))
        if len(data) != self.embedding.map.input_dim:
            raise ValueError(
                f"Received {len(data)} rows for a map of {self.embedding.map.input_dim}."
            )
        data = np.asarray(data[:, :0] if distance.metric == "precomputed" else data)
        self.distance, dtype = distance, np.result_type(data.dtype, "float32").name
        self.memory.keep(data, dtype)

    @property
    def exportable(self) -> bool:  # type: ignore[override]
        return self.distance is not None

    def service(self) -> MapService:
        if self.distance is None:
            raise ValueError("Placing new rows needs the mapped ones. Call `remember(data)` first.")
        table, kernel = self.embedding.table.value, self.embedding.kernel
        return MapService(self.memory.rows.numpy(), self.distance, table, kernel)

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return self.embedding(ids)

    def compile_defaults(self) -> dict[str, Any]:
        count, width = self.embedding.map.input_dim, self.embedding.kernel.width
        optimizer = GainsMomentum(count / 12 * width**2, longest_step=5 * width)
        loss = KLDivergence(dtype=self.dtype)
        return {
            "optimizer": optimizer,
            "loss": loss,
            "steps_per_execution": 25,
            "jit_compile": False,
        }

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        table, factor = self.embedding.table, self.exaggeration
        factor = factor(self.optimizer.iterations) if callable(factor) else factor
        gradient, loss = self.gradient(data[0], data[1], tf.cast(factor, table.dtype))
        if self.global_weight:
            if len(data) < 3:
                raise ValueError("A `global_weight` needs `map_steps(..., landmarks=...)`.")
            group = self.optimizer.iterations % data[2].rows.shape[0]
            landmarks = (tf.gather(part, group) for part in data[2])
            gradient += self._fused(self._global_gradient)(table.value, *landmarks)
        self.optimizer.build([table])
        self._fused(lambda gradient: self.optimizer.apply([gradient], [table]))(gradient)
        return {"loss": loss, "gradient_norm": tf.norm(gradient)}

    def test_step(self, data: Any) -> dict[str, tf.Tensor]:
        ids, affinities = data[:2]
        if isinstance(affinities, dict):
            affinities = {**affinities, "measure": True}
        return {"loss": self.gradient(ids, affinities)[1]}

    def gradient(
        self, ids: tf.Tensor, affinities: Any, exaggeration: Any = 1.0
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The exaggerated gradient for the whole table, and the true KL divergence."""
        table, kernel = self.embedding.table.value, self.embedding.kernel
        if not isinstance(affinities, dict):
            with tf.GradientTape() as tape:
                affinities, similarities = tf.cast(affinities, table.dtype), self(ids)
                loss = tf.cast(self.compute_loss(ids, affinities, similarities), table.dtype)
                objective = loss - (exaggeration - 1) * tf.reduce_sum(affinities * similarities)
            return tf.convert_to_tensor(tape.gradient(objective, table)), loss
        if table.shape[1] > MOST_DIMENSIONS or kernel.tail == math.inf:
            raise ValueError(
                f"The fast forces take a finite `tail` and up to {MOST_DIMENSIONS} dimensions. "
                "Use `map_steps(..., exact=True)`."
            )
        positions = tf.convert_to_tensor(table)
        with tf.GradientTape() as tape:
            tape.watch(positions)
            convert = self._fused(kernel.coordinates) if kernel.curved else kernel.coordinates
            coordinates = convert(positions)
        inputs = [coordinates, ids, exaggeration, *(affinities[name] for name in _SPARSE)]
        slope, cost = tf.py_function(self._forces, inputs, [table.dtype, tf.float64])
        gradient = tape.gradient(coordinates, positions, tf.ensure_shape(slope, coordinates.shape))
        return gradient, tf.reshape(cost - affinities["entropy"], [])

    def _global_gradient(self, table: tf.Tensor, rows: tf.Tensor, ranks: tf.Tensor) -> tf.Tensor:
        kernel, positions = self.embedding.kernel, tf.convert_to_tensor(table)
        # Landmarks are held still, or each would bear the pull of every other point.
        right = product_factors(from_tangent(tf.gather(positions, rows)), kernel.geometry)[1]
        with tf.GradientTape() as tape:
            tape.watch(positions)
            left = product_factors(from_tangent(positions), kernel.geometry)[0]
            products = tf.maximum(tf.matmul(left, right, transpose_b=True), 1.001)
            # Far apart, log cosh d is d less a constant, and much cheaper.
            distances = tf.math.log(products) if kernel.curved else tf.sqrt(2 * products)
            loss = DistanceCorrelation(dtype=self.dtype)(ranks, distances / kernel.width)
        return self.global_weight * tape.gradient(loss, positions)

    def _forces(self, *tensors: tf.Tensor) -> tuple[np.ndarray, np.float64]:
        # `numpy()` would copy the affinities at every step.
        coordinates, ids, exaggeration, *sparse, measure = (
            np.asarray(memoryview(x)) for x in tensors
        )
        if len(ids) != len(coordinates):
            raise ValueError(
                f"Received affinities of {len(ids)} rows for a map of {len(coordinates)}."
            )
        kernel = self.embedding.kernel
        forces = Forces(kernel.tail, kernel.curved, self.angle, self.grid, self.threads)
        return forces.in_order(coordinates, ids, tuple(sparse), float(exaggeration), bool(measure))

    def _fused(self, function: Any) -> Any:
        """A step is many small operations, worth compiling for a large map."""
        worthwhile = self.embedding.map.input_dim > (
            4000 if self.embedding.kernel.curved else 30_000
        )
        return tf.function(function, jit_compile=True, autograph=False) if worthwhile else function

    def get_config(self) -> dict[str, Any]:
        layer = self.embedding.get_config()
        config = {name: layer[name] for name in ("dim", "tail", "geometry", "width", "seed")}
        config |= {"count": layer["input_dim"], "angle": self.angle, "grid": self.grid}
        config["global_weight"] = self.global_weight
        config["exaggeration"] = keras.saving.serialize_keras_object(self.exaggeration)
        if self.distance is not None:
            rows = {"shape": list(self.memory.rows.shape), "dtype": self.memory.rows.dtype}
            config["remembered"] = {"rows": rows, "distance": vars(self.distance)}
        return {**config, "name": self.name, "trainable": self.trainable, "dtype": self.dtype}

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        config = dict(config)
        remembered = config.pop("remembered", None)
        config["exaggeration"] = keras.saving.deserialize_keras_object(config["exaggeration"])
        model = cls(**config)
        if remembered:
            model.remember(np.zeros(**remembered["rows"]), Distance(**remembered["distance"]))
        return model
