"""The one call to `model.fit` behind every one-call interface."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.keras_workarounds import outside_strategy
from hypkeras.callbacks import AnnealOnPlateau, Checkpoint, EmbeddingBoard, ProgressBar
from hypkeras.runs.workers import Workers

History = list[dict[str, float]]


@dataclass(kw_only=True)
class Plan:
    """All that `fit` needs.

    Attributes:
        model: Compiled, and holding its start.
        data: Gives the data from any given epoch on.
        annealing: The factor for the optimizer's rate at each step. An `AnnealOnPlateau` may
            also end the training sooner.
        steps_per_epoch: For data that runs on from one epoch into the next.
        callbacks: Those that are part of the training.
        workers: Those that train copies of the model.
        begin: Called first, while the model still holds its start.
        finish: A last touch after training.
    """

    model: keras.Model
    data: Callable[[int], tf.data.Dataset]
    epochs: int
    annealing: Callable | None = None
    steps_per_epoch: int | None = None
    callbacks: Sequence[keras.callbacks.Callback] = ()
    workers: Workers = field(default_factory=Workers)
    begin: Callable[[], None] = lambda: None
    finish: Callable[[], None] = lambda: None


def fit(
    plan: Plan,
    *,
    verbose: int = 0,
    log_dir: str | os.PathLike | None = None,
    checkpoint_dir: str | os.PathLike | None = None,
    callbacks: Sequence[keras.callbacks.Callback] | None = None,
    labels: Any = None,
    job: Mapping[str, Any] | None = None,
) -> History:
    """Train, going on from the checkpoint if there is one, and return each epoch's logs."""
    plan.begin()
    plateau = plan.annealing if isinstance(plan.annealing, AnnealOnPlateau) else None
    # Workers first agree on the loss, by which the plateau is then judged.
    own_callbacks = [*plan.workers.callbacks(), *([plateau] if plateau else []), *plan.callbacks]
    callbacks = [*own_callbacks, *(callbacks or [])]
    earlier: History = []
    if checkpoint_dir is not None:
        checkpoint = Checkpoint(checkpoint_dir, job)
        checkpoint.restore(plan.model)
        earlier = list(checkpoint.history)
        callbacks.append(checkpoint)
    if plateau:
        for logs in earlier:
            plateau.record(logs["loss"])
    if len(earlier) >= (plateau or plan).epochs:
        plan.finish()
        return earlier
    if log_dir is not None:
        callbacks.append(EmbeddingBoard(log_dir, labels))
    if verbose:
        callbacks.append(ProgressBar())
    # Whoever schedules the rate means the rates that they give.
    is_scheduled = any(isinstance(one, keras.callbacks.LearningRateScheduler) for one in callbacks)
    with plan.workers.apart():
        series = plan.model.fit(
            plan.data(len(earlier)),
            epochs=plan.epochs,
            initial_epoch=len(earlier),
            steps_per_epoch=plan.steps_per_epoch,
            annealing=None if is_scheduled else plan.annealing,
            callbacks=callbacks,
            verbose=0,
        ).history
    plan.finish()
    epochs = zip(*series.values(), strict=True)
    return earlier + [dict(zip(series, map(float, values), strict=True)) for values in epochs]


def fitted_aside(plan: Callable[[], Plan], verbose: int = 0) -> keras.Model:
    """The trained model of a side job, which one worker may have to do without the others."""
    with outside_strategy():
        planned = plan()
        fit(planned, verbose=verbose)
    return planned.model


def linear_annealing(steps: int, floor: float = 0.02) -> Callable:
    """A straight line from 1 down to `floor`."""
    return keras.optimizers.schedules.PolynomialDecay(1.0, max(steps, 1), end_learning_rate=floor)
