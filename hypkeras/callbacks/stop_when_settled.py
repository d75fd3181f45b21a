import math
from typing import Any

import keras


class StopWhenSettled(keras.callbacks.Callback):
    """scikit-learn's two rules for ending t-SNE, counted in steps and checked each epoch.

    Args:
        after: The step at which exaggeration has ended; nothing stops earlier.
        patience: How many steps may pass without a lower loss.
        least_gradient: The gradient norm below which the map has settled.
    """

    def __init__(self, after: int, patience: int, least_gradient: float) -> None:
        super().__init__()
        self.after, self.patience, self.least_gradient = after, patience, least_gradient

    def on_train_begin(self, logs: Any = None) -> None:
        self._best = math.inf, 0

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        step = int(self.model.optimizer.iterations)
        if step > self.after:
            self._best = min(self._best, (logs["loss"], step))
            stalled = step - self._best[1] > self.patience
            self.model.stop_training |= stalled or logs["gradient_norm"] <= self.least_gradient
