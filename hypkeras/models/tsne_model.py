from collections.abc import Callable
from functools import partial
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from hypkeras.affinities import Distance, Landmarks
from hypkeras.affinities.own_column import batch_affinities
from hypkeras.basics.keras_workarounds import HOST, compiled_if, is_tracing_for_xla, named_arguments
from hypkeras.forces.gradient import MOST_DIMENSIONS, Forces
from hypkeras.geometry import from_tangent
from hypkeras.layers import PairKernel, TSNEEmbedding
from hypkeras.losses import DistanceCorrelation, KLDivergence
from hypkeras.models.guarded_model import GuardedModel
from hypkeras.models.mapped_rows import MappedRows
from hypkeras.models.sparse_divergence import SparseDivergence
from hypkeras.neighbours.distance import as_distance, as_metric
from hypkeras.optimizers import GainsMomentum
from hypkeras.serving.map_service import MapService, TableTerms
from hypkeras.serving.placement import to_output

LONGEST_STEP = 5.0  # in kernel widths; a point flung further would not find its way back
_ROWS_PER_UNIT_RATE = 12  # a rate that is stable under the usual exaggeration of 12
# From these sizes, XLA saves more on a step's many small operations than compiling them costs.
_FEWEST_COMPILED_FLAT = 30_000
_FEWEST_COMPILED_CURVED = 4000
# These arguments of `compile` work on the similarities of all pairs, which forces never form.
_DENSE_ONLY = "loss_weights", "metrics", "weighted_metrics"


@keras.saving.register_keras_serializable("hypkeras")
class TSNEModel(GuardedModel):
    """A map of `count` points, trained on the batches of `data.map_steps`.

    Dense batches go through the compiled loss, and sparse ones through the fast forces. Either
    way the `loss` is the true KL divergence, whatever the exaggeration. A call maps ids `(batch,)`
    to log-similarities `(batch, batch)`; `predict` maps them to their rows of `points`.

    Args:
        count: The number of points.
        dim: The dimension of the map.
        tail: The kernel's degrees of freedom, as in `layers.PairKernel`.
        geometry: `"euclidean"` or `"hyperbolic"`.
        width: The kernel's width.
        exaggeration: What attraction is multiplied by: a number, or a schedule over the steps.
        angle: The accuracy of the tree's repulsion; smaller is finer and slower.
        grid: Whether repulsion may use the grid where that is cheaper than the tree.
        seed: For the random start.
        global_weight: The weight of `losses.DistanceCorrelation`, which keeps far distances in
            order. It needs batches with landmarks.
        initializer: Another start, such as `initializers.PrincipalComponents`, or an array
            `(count, dim)` of positions: `radius * direction` if hyperbolic.

    Example:

    ```python
    rows = np.random.default_rng(0).normal(size=(200, 10))
    start = hk.initializers.PrincipalComponents(rows)
    exaggeration = hk.optimizers.Phases(steps=[40, 80], values=[12, 1])
    model = hk.models.TSNEModel(len(rows), exaggeration=exaggeration, initializer=start)
    model.compile()
    model.fit(hk.data.map_steps(hk.affinities.affinities(rows), 50), epochs=5, verbose=0)
    ```
    """

    terms = TableTerms()

    def __init__(
        self,
        count: int,
        dim: int = 2,
        tail: float = 1.0,
        geometry: str = "euclidean",
        width: float = 1.0,
        exaggeration: Any = 1.0,
        angle: float = 0.7,
        grid: bool = True,
        seed: int | None = None,
        global_weight: float = 0.0,
        *,
        initializer: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        with tf.device(HOST):
            self.embedding = TSNEEmbedding(
                count,
                dim,
                tail=tail,
                geometry=geometry,
                width=width,
                seed=seed,
                initializer=initializer,
                dtype=self.dtype,
                trainable=self.trainable,
                name="embedding",
            )
        self.count = count
        self.exaggeration = exaggeration
        self.angle = angle
        self.grid = grid
        self.global_weight = global_weight
        self.threads: int | None = None
        self.memory = MappedRows(name="memory")
        self._sparse_divergence = SparseDivergence()
        self.built = True

    @property
    def kernel(self) -> PairKernel:
        return self.embedding.kernel

    @property
    def points(self) -> np.ndarray:
        """The map `(count, dim)`: plain coordinates, or if hyperbolic Poincaré ones. Not polar."""
        return to_output(self.embedding.table.value, self.kernel.space).numpy()

    @property
    def distance(self) -> Distance | None:
        """The metric of the remembered rows, if there are any."""
        return self.memory.distance

    def remember(self, data: Any, metric: str | Distance = "euclidean") -> None:
        """Keep the mapped `data` and its `metric`, which `export` needs to place new rows."""
        if data.shape[0] != self.count:
            raise ValueError(f"Received {data.shape[0]} rows for a map of {self.count}.")
        with tf.device(HOST):
            self.memory.keep(data, as_distance(metric))

    def like(self, positions: np.ndarray | None = None) -> Self:
        """A copy that remembers no rows. With other `positions`, its optimizer starts afresh."""
        table = self.embedding.table.numpy() if positions is None else positions
        model = self.from_config({**self.get_config(), "count": len(table), "remembered": None})
        model.embedding.table.assign(table)
        model.terms = self.terms
        if self.compiled:
            model.compile_from_config(self.get_compile_config())
        if self.compiled and positions is None:
            for copy, own in zip(model.optimizer.variables, self.optimizer.variables, strict=True):
                copy.assign(own)
        return model

    def service(self) -> MapService:
        service = MapService(self.embedding.table.value, self.kernel, self.terms)
        if self.distance is not None:
            service.learn_rows(self.memory.rows.numpy(), as_metric(self.distance))
        return service

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return self.embedding(ids)

    def compile_defaults(self) -> dict[str, Any]:
        width = self.kernel.width
        optimizer = GainsMomentum(
            learning_rate=self.count / _ROWS_PER_UNIT_RATE * width**2,
            longest_step=LONGEST_STEP * width,
        )
        return {
            "optimizer": optimizer,
            "loss": KLDivergence(dtype=self.dtype),
            "steps_per_execution": 25,  # the default epoch of `map_steps`
            "jit_compile": False,
        }

    def compile(self, *args: Any, **kwargs: Any) -> None:
        if tf.distribute.has_strategy():
            raise ValueError(
                "Each step of a `TSNEModel` needs the whole map, so it cannot be shared out. Make "
                "and compile it outside the `tf.distribute` scope, as `hypkeras.TSNE` does."
            )
        options = named_arguments(keras.Model.compile, args, kwargs)
        if options.get("jit_compile") == "auto":  # which would mean XLA wherever there is a GPU
            options["jit_compile"] = False
        with tf.device(HOST):
            super().compile(**options)
        self._dense_only = next((name for name in _DENSE_ONLY if options.get(name)), None)

    def optimized_weights(self) -> list[keras.Variable]:
        return [self.embedding.table]

    def make_train_function(self, force: bool = False) -> None:
        if force or self.train_function is None:  # type: ignore[has-type]
            super().make_train_function(force=True)
            self.train_function: Any = partial(
                self._sparse_divergence.last_step_only, self.train_function
            )

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        ids, affinities, *landmarks = data
        table = self.embedding.table
        with tf.device(HOST), self.annealed_rate():
            step = self.optimizer.iterations
            factor = self.exaggeration(step) if callable(self.exaggeration) else self.exaggeration
            gradient, loss = self.gradient(ids, affinities, tf.cast(factor, table.dtype))
            if self.global_weight:
                gradient += self._global_gradient(landmarks, step)
            if self.trainable_weights:
                self._compiled_if_large(self._descend)(gradient)
            logs = self._metric_logs(ids, affinities)
            return {**logs, "loss": loss, "gradient_norm": tf.norm(gradient)}

    def test_step(self, data: Any) -> dict[str, tf.Tensor]:
        ids, affinities, *_ = data
        with tf.device(HOST):
            _, loss = self.gradient(ids, affinities)
        return {**self._metric_logs(ids, affinities), "loss": self.track_loss(loss)}

    def predict_step(self, data: Any) -> tf.Tensor:
        ids, _, _ = keras.utils.unpack_x_y_sample_weight(data)
        return to_output(self.embedding.map.rows(tf.reshape(ids, [-1])), self.kernel.space)

    def gradient(
        self, ids: tf.Tensor, affinities: Any, exaggeration: Any = 1.0
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """For `ids` and `affinities`: the table's gradient under `exaggeration`, and the loss."""
        if isinstance(affinities, dict):
            return self._sparse_gradient(ids, affinities, exaggeration)
        table = self.embedding.table.value
        affinities = self._aligned(affinities)
        with tf.GradientTape() as tape:
            tape.watch(table)
            similarities = self(ids)
            loss = tf.cast(self.compute_loss(ids, affinities, similarities), table.dtype)
            objective = loss - (exaggeration - 1) * tf.reduce_sum(affinities * similarities)
        return tf.convert_to_tensor(tape.gradient(objective, table)), loss

    def _aligned(self, affinities: tf.Tensor) -> tf.Tensor:
        affinities = tf.cast(affinities, self.dtype)
        if not isinstance(self.loss, KLDivergence):
            return affinities
        return batch_affinities(affinities, conditional=self.loss.conditional)

    def _sparse_gradient(
        self, ids: tf.Tensor, affinities: dict[str, tf.Tensor], exaggeration: Any
    ) -> tuple[tf.Tensor, tf.Tensor]:
        if obstacle := self._obstacle_to_forces():
            raise ValueError(
                f"Sparse batches go through the fast forces, which cannot take {obstacle}. "
                "Do without it, or use `map_steps(..., exact=True)`."
            )
        positions = tf.convert_to_tensor(self.embedding.table.value)
        convert = self.kernel.coordinates
        with tf.GradientTape() as tape:
            tape.watch(positions)
            is_curved = self.kernel.space.curved
            coordinates = (self._compiled_if_large(convert) if is_curved else convert)(positions)
        slope, loss = self._sparse_divergence(
            self._forces, coordinates, ids, affinities, exaggeration
        )
        return tape.gradient(coordinates, positions, output_gradients=slope), loss

    def _obstacle_to_forces(self) -> str | None:
        if self.kernel.is_gaussian:
            return "an infinite `tail`"
        if self.embedding.map.dim > MOST_DIMENSIONS:
            return f"more than {MOST_DIMENSIONS} dimensions"
        if is_tracing_for_xla():
            return "`jit_compile=True`"
        if not self.compiled:
            return None
        if type(self.loss) is not KLDivergence or self.loss.conditional:
            return "a `loss` other than `KLDivergence()`"
        return self._dense_only and f"`{self._dense_only}`"

    def _forces(self) -> Forces:
        return Forces(
            tail=self.kernel.tail,
            curved=self.kernel.space.curved,
            angle=self.angle,
            grid=self.grid,
            threads=self.threads,
        )

    def _global_gradient(self, landmarks: list[Landmarks], step: tf.Tensor) -> tf.Tensor:
        if not landmarks:
            raise ValueError("A `global_weight` needs `map_steps(..., landmarks=...)`.")
        rows, ranks = (tf.gather(part, step % part.shape[0]) for part in landmarks[0])
        gradient = self._compiled_if_large(partial(_correlation_gradient, self.kernel))
        return self.global_weight * gradient(self.embedding.table.value, rows, ranks)

    def _descend(self, gradient: tf.Tensor) -> None:
        # An optimizer that scales the loss expects to find its gradient scaled too.
        self.optimizer.apply([self.optimizer.scale_loss(gradient)], [self.embedding.table])

    def _metric_logs(self, ids: tf.Tensor, affinities: Any) -> dict[str, tf.Tensor]:
        if len(self.metrics) == 1:  # only the loss
            return {}
        return self.compute_metrics(ids, self._aligned(affinities), self(ids))

    def _compiled_if_large(self, function: Callable) -> Callable:
        fewest = _FEWEST_COMPILED_CURVED if self.kernel.space.curved else _FEWEST_COMPILED_FLAT
        return compiled_if(self.count > fewest, function)

    def get_config(self) -> dict[str, Any]:
        config = {
            **super().get_config(),
            **self.kernel.settings,
            "trainable": bool(self.trainable_weights),
            "count": self.count,
            "dim": self.embedding.map.dim,
            "exaggeration": keras.saving.serialize_keras_object(self.exaggeration),
            "angle": self.angle,
            "grid": self.grid,
            "seed": self.embedding.seed,
            "global_weight": self.global_weight,
        }
        if self.distance is not None:
            config["remembered"] = self.memory.describe()
        return config

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        exaggeration = keras.saving.deserialize_keras_object(config["exaggeration"], custom_objects)
        arguments = {**config, "exaggeration": exaggeration}
        remembered = arguments.pop("remembered", None)
        model = cls(**arguments)
        if remembered:
            model.memory.make_room(**remembered)
        return model


def _correlation_gradient(
    kernel: PairKernel, table: tf.Tensor, rows: tf.Tensor, ranks: tf.Tensor
) -> tf.Tensor:
    """Of `DistanceCorrelation` between every point and the landmarks in `rows`."""
    space = kernel.space
    positions = tf.convert_to_tensor(table)
    # Landmarks are held still, or each would bear the pull of every other point.
    _, right = space.product_factors(from_tangent(tf.gather(positions, rows)))
    with tf.GradientTape() as tape:
        tape.watch(positions)
        left, _ = space.product_factors(from_tangent(positions))
        distances = space.far_distances(left, right) / kernel.width
        loss = DistanceCorrelation(dtype=kernel.dtype)(ranks, distances)
    return tape.gradient(loss, positions)
