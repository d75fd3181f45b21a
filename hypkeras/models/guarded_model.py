from __future__ import annotations

from typing import Any

import keras

from hypkeras.callbacks.divergence_guard import DivergenceGuard


class GuardedModel(keras.Model):
    """A model whose `fit` raises when training diverges, and whose `compile` has fast defaults."""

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
