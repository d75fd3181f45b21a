from typing import Any

import keras
from tqdm.auto import tqdm


class ProgressBar(keras.callbacks.Callback):
    """One bar for the whole of `fit`, where Keras draws one an epoch. Use it with `verbose=0`."""

    def on_train_begin(self, logs: Any = None) -> None:
        self._steps = self.params["steps"] or 1
        self._bar = tqdm(total=self._steps * self.params["epochs"], desc="Training", unit="step")

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._done = epoch * self._steps
        self._advance(0)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self._advance(min(batch + 1, self._steps))

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._bar.total = self._steps * self.params["epochs"]  # `AnnealOnPlateau` lowers it
        self._bar.set_postfix(loss=f"{logs['loss']:.4g}", refresh=False)
        self._advance(self._steps)

    def on_train_end(self, logs: Any = None) -> None:
        self._bar.close()

    def _advance(self, steps: int) -> None:
        self._bar.update(self._done + steps - self._bar.n)
