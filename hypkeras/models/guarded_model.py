import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_choice
from hypkeras.basics.keras_workarounds import MendedModel, named_arguments, on_host, quietly
from hypkeras.basics.machine import reuse_freed_memory
from hypkeras.basics.precision import full_precision
from hypkeras.callbacks.divergence_guard import DivergenceGuard

# A step takes well under a millisecond, so coming back to Python after each would double it.
STEPS_PER_EXECUTION = 50


class GuardedModel(MendedModel):
    """What all the models share: fast defaults, a `fit` that raises on divergence, and `export`."""

    _annealing: Callable | None = None

    def __init__(self, dtype: Any = None, **kwargs: Any) -> None:
        kwargs.setdefault("autocast", False)
        super().__init__(dtype=full_precision(dtype), **kwargs)

    def compile_defaults(self) -> dict[str, Any]:
        """The value of each argument that `compile` is not given."""
        raise NotImplementedError

    def compile(self, optimizer: Any = None, loss: Any = None, *args: Any, **kwargs: Any) -> None:
        """As `keras.Model.compile`. Whatever is left out gets a value that suits the model."""
        given = named_arguments(keras.Model.compile, (optimizer, loss, *args), kwargs)
        given = {name: value for name, value in given.items() if value is not None}
        defaults = self.compile_defaults()
        if self.distribute_strategy.num_replicas_in_sync > 1:
            # Replicas exchange gradients, which neither XLA nor Keras's inner loop allows.
            defaults |= {"jit_compile": False, "steps_per_execution": 1}
        super().compile(**{**defaults, **given})
        if self.built and not self.optimizer.built:
            with self.distribute_strategy.scope():
                self.optimizer.build(self.optimized_weights())

    def optimized_weights(self) -> list[keras.Variable]:
        """Those that the optimizer keeps state for. Frozen ones count, as they may be thawed."""
        return self.weights

    def fit(
        self, *args: Any, annealing: Callable | None = None, **kwargs: Any
    ) -> keras.callbacks.History:
        """As `keras.Model.fit`, but an epoch that diverges raises `callbacks.DivergenceError`.

        Args:
            annealing: A schedule of factors for the optimizer's rate, by its `iterations`. It
                holds for this call only, so unlike a schedule in the optimizer it leaves a model
                that can train on, and callbacks can still change the rate.
        """
        options = named_arguments(keras.Model.fit, args, kwargs)
        callbacks = options.get("callbacks") or []
        if isinstance(callbacks, keras.callbacks.CallbackList):
            callbacks = callbacks.callbacks
        # The guard goes first, so that no checkpoint is written from diverged weights.
        options["callbacks"] = [DivergenceGuard(), *keras.tree.flatten(callbacks)]
        if annealing is not None and self.compiled:
            # Keras refuses this, and says why, if the optimizer has a schedule of its own.
            self.optimizer.learning_rate = self.optimizer.learning_rate
        reuse_freed_memory()
        self._annealing = annealing
        try:
            return super().fit(**options)
        finally:
            self._annealing = None
            if annealing is not None:
                self.train_function = None

    def trace_key(self) -> tuple:
        return *super().trace_key(), self._annealing

    @property
    def current_learning_rate(self) -> tf.Tensor:
        """The rate of the next step: the optimizer's, times any annealing."""
        rate = tf.convert_to_tensor(self.optimizer.learning_rate)
        if self._annealing is None:
            return rate
        return rate * tf.cast(self._annealing(self.optimizer.iterations), rate.dtype)

    @contextmanager
    def annealed_rate(self) -> Iterator[None]:
        """Within a step, lend the optimizer the `current_learning_rate`."""
        if self._annealing is None:
            yield
            return
        rate = self.optimizer.learning_rate
        own_rate = tf.identity(rate.value)
        rate.assign(self.current_learning_rate)
        yield
        rate.assign(own_rate)

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        with self.annealed_rate():
            return super().train_step(data)

    def track_loss(self, loss: tf.Tensor, weight: tf.Tensor | None = None) -> tf.Tensor:
        """For a step that Keras does not take: the running mean, with this `loss` in it."""
        (tracker,) = (metric for metric in self.metrics if metric.name == "loss")
        tracker.update_state(loss, sample_weight=weight)
        return tracker.result()

    def service(self) -> tf.Module:
        """What `export` writes: a module whose `endpoints` become the signatures."""
        raise NotImplementedError

    def export(
        self, filepath: str | os.PathLike, format: str = "tf_saved_model", verbose: bool = False
    ) -> None:
        """Write a SavedModel that needs TensorFlow alone. docs/runs.md lists its signatures.

        Args:
            filepath: The folder to write.
            format: Only `"tf_saved_model"`.
            verbose: Print the names of the signatures.
        """
        check_choice("format", format, ["tf_saved_model"])
        with on_host(), quietly():
            service = self.service()
            default = next(iter(service.endpoints.values()))
            tf.saved_model.save(
                service,
                os.fspath(filepath),
                signatures={**service.endpoints, "serving_default": default},
                options=tf.saved_model.SaveOptions(experimental_custom_gradients=False),
            )
        if verbose:
            print(f"Saved {os.fspath(filepath)}, with {', '.join(service.endpoints)}.")

    def save(self, *args: Any, **kwargs: Any) -> None:
        with quietly():
            super().save(*args, **kwargs)

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "trainable": self.trainable, "dtype": self.dtype}
