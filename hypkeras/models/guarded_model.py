from __future__ import annotations

import os
from typing import Any

import keras
import tensorflow as tf

from hypkeras.callbacks.divergence_guard import DivergenceGuard


class GuardedModel(keras.Model):
    """What all the models share: fast defaults, a `fit` that raises on divergence, and `export`."""

    exportable = True

    def service(self) -> tf.Module:
        """What `export` writes: a module whose `endpoints` become the signatures."""
        raise NotImplementedError

    def export(self, filepath: str | os.PathLike, format: str = "tf_saved_model", **_: Any) -> None:
        """Write a SavedModel that needs TensorFlow alone."""
        if format != "tf_saved_model":
            raise ValueError(f"`format` must be 'tf_saved_model'. Received: {format!r}")
        service = self.service()
        signatures = {**service.endpoints, "serving_default": next(iter(service.endpoints.values()))}
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(service, os.fspath(filepath), signatures, options)

    def compile_defaults(self) -> dict[str, Any]:
        """The value of each argument that `compile` is not given."""
        raise NotImplementedError

    def compile(self, optimizer: Any = None, loss: Any = None, **kwargs: Any) -> None:
        given = {"optimizer": optimizer, "loss": loss, **kwargs}
        given = {name: value for name, value in given.items() if value is not None}
        super().compile(**{**self.compile_defaults(), **given})

    def fit(self, *args: Any, callbacks: Any = None, **kwargs: Any) -> keras.callbacks.History:
        # The guard goes first, so that no checkpoint is written from diverged weights.
        if isinstance(callbacks, keras.callbacks.CallbackList):
            callbacks = callbacks.callbacks
        callbacks = [DivergenceGuard(), *keras.tree.flatten(callbacks or [])]
        return super().fit(*args, callbacks=callbacks, **kwargs)
