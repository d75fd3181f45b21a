"""The one call to `model.fit` behind every one-call interface."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import keras
import tensorflow as tf

from hypkeras.callbacks import Checkpoint, EmbeddingBoard, ProgressBar

History = list[dict[str, float]]


@dataclass
class Plan:
    """A compiled model, its data from any given epoch on, how long to train, and a last touch."""

    model: keras.Model
    data: Callable[[int], tf.data.Dataset]
    epochs: int
    finish: Callable[[], None] = lambda: None


def fit(
    plan: Plan,
    verbose: int = 0,
    log_dir: str | os.PathLike | None = None,
    checkpoint_dir: str | os.PathLike | None = None,
    callbacks: Sequence[keras.callbacks.Callback] | None = None,
    labels: Any = None,
    job: Mapping[str, Any] | None = None,
) -> History:
    """Train, going on from the checkpoint if there is one, and return each epoch's logs."""
    callbacks, earlier = list(callbacks or []), []
    if checkpoint_dir is not None:
        callbacks.append(checkpoint := Checkpoint(checkpoint_dir, job))
        checkpoint.restore(plan.model)
        earlier = list(checkpoint.history)
    if len(earlier) >= plan.epochs:
        plan.finish()
        return earlier
    if log_dir is not None:
        callbacks.append(EmbeddingBoard(log_dir, labels))
    if verbose:
        callbacks.append(ProgressBar())
    logs = plan.model.fit(
        plan.data(len(earlier)),
        epochs=plan.epochs,
        initial_epoch=len(earlier),
        callbacks=callbacks,
        shuffle=False,
        verbose=0,
    ).history
    plan.finish()
    rows = zip(*logs.values(), strict=True)
    return earlier + [dict(zip(logs, map(float, row), strict=True)) for row in rows]


def falling_rate(rate: float, steps: int, floor: float = 0.02) -> Any:
    """A straight line down to a share `floor`, so that a saved model can still train on."""
    return keras.optimizers.schedules.PolynomialDecay(rate, max(steps, 1), rate * floor)
