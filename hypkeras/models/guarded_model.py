from __future__ import annotations

import os
from typing import Any

import keras
import tensorflow as tf

from hypkeras.callbacks.divergence_guard import DivergenceGuard


class GuardedModel(keras.Model):
    """What all the models share: fast defaults, a `fit` that raises on divergence, and `export`."""

    exportable = True
    _fitted_shapes = ""

    def service(self) -> tf.Module:
        """What `export` writes: a module whose `endpoints` become the signatures."""
        raise NotImplementedError

    def export(self, filepath: str | os.PathLike, format: str = "tf_saved_model", **_: Any) -> None:
        """Write a SavedModel that needs TensorFlow alone."""
        if format != "tf_saved_model":
            raise ValueError(f"`format` must be 'tf_saved_model'. Received: {format!r}")
        service = self.service()
        signatures = {
            **service.endpoints,
            "serving_default": next(iter(service.endpoints.values())),
        }
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(service, os.fspath(filepath), signatures, options)

    def compile_defaults(self) -> dict[str, Any]:
        """The value of each argument that `compile` is not given."""
        raise NotImplementedError

    def compile(self, optimizer: Any = None, loss: Any = None, **kwargs: Any) -> None:
        given = {"optimizer": optimizer, "loss": loss, **kwargs}
        given = {name: value for name, value in given.items() if value is not None}
        defaults = self.compile_defaults()
        if self.distribute_strategy.num_replicas_in_sync > 1:
            # Replicas exchange gradients, which neither XLA nor Keras's inner loop allows.
            defaults |= {"jit_compile": False, "steps_per_execution": 1}
        super().compile(**{**defaults, **given})

    def compile_from_config(self, config: dict[str, Any]) -> None:
        # Keras skips this step for a model with a `compile` of its own.
        self.compile(**keras.saving.deserialize_keras_object(config))
        self.optimizer.build(self.trainable_variables)

    def compute_metrics(self, *args: Any, **kwargs: Any) -> dict[str, tf.Tensor]:
        logs = super().compute_metrics(*args, **kwargs)
        # Across workers Keras averages logs along their first axis, which a scalar lacks.
        return {name: value[None] for name, value in logs.items()} if self._has_workers else logs

    def _maybe_symbolic_build(self, *args: Any, **kwargs: Any) -> None:
        # With replicas Keras would use up a pass of the data here, and across workers it fails.
        # Only the optimizer needs building.
        if self.distribute_strategy.num_replicas_in_sync == 1:
            super()._maybe_symbolic_build(*args, **kwargs)
        elif self.optimizer is not None and not self.optimizer.built:
            with self.distribute_strategy.scope():
                self.optimizer.build(self.trainable_variables)

    @property
    def _has_workers(self) -> bool:
        strategy = self.distribute_strategy
        workers = isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy)
        return workers and strategy.num_replicas_in_sync > len(strategy.extended.worker_devices)

    def fit(self, x: Any = None, *args: Any, callbacks: Any = None, **kwargs: Any) -> Any:
        # Met with batches of a new size, the old step would be traced with no sizes at all.
        shapes = repr(getattr(x, "element_spec", None))
        if shapes != self._fitted_shapes:
            self._fitted_shapes, self.train_function, self.test_function = shapes, None, None
        # The guard goes first, so that no checkpoint is written from diverged weights.
        if isinstance(callbacks, keras.callbacks.CallbackList):
            callbacks = callbacks.callbacks
        callbacks = [DivergenceGuard(), *keras.tree.flatten(callbacks or [])]
        return super().fit(x, *args, callbacks=callbacks, **kwargs)
