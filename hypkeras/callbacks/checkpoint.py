from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
import joblib
import keras

from hypkeras.basics.keras_workarounds import quietly

_TIME_PER_WRITE = 20  # the next checkpoint waits this many times as long as the last one took


class Checkpoint(keras.callbacks.Callback):
    """Keeps the weights, the optimizer's state and the history in one file, replaced atomically.

    Unlike `keras.callbacks.BackupAndRestore`, it survives being killed while it writes, and
    it skips epochs so that writing takes no more than about a twentieth of the time.

    Args:
        folder: Where to keep the file.
        job: Whatever decides the training, by name. The checkpoint of another job is refused.
    """

    def __init__(self, folder: str | os.PathLike, job: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self.job = {name: joblib.hash(value) for name, value in (job or {}).items()}
        self.path = Path(folder) / "checkpoint.weights.h5"
        self.history: list[dict[str, float]] = []
        self._due = 0.0

    def restore(self, model: keras.Model) -> int:
        """Load the checkpoint, if there is one, and return the epoch to go on from."""
        if self.path.exists():
            with h5py.File(self.path) as file:
                job, self.history = (json.loads(file.attrs[name]) for name in ("job", "history"))
            if changed := [name for name in self.job if self.job[name] != job.get(name)]:
                raise ValueError(
                    f"The checkpoint in {self.path.parent} is of another job, which differs in: "
                    f"{', '.join(changed)}. Repeat that job, or remove the checkpoint."
                )
            if not model.optimizer.built:
                model.optimizer.build(model.trainable_variables)
            model.load_weights(self.path)
        return len(self.history)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.history.append({name: float(value) for name, value in logs.items()})
        if (began := time.monotonic()) < self._due:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name("draft.weights.h5")
        with quietly():
            self.model.save_weights(draft)
        with h5py.File(draft, "a") as file:
            file.attrs.update(job=json.dumps(self.job), history=json.dumps(self.history))
        draft.replace(self.path)
        self._due = began + _TIME_PER_WRITE * (time.monotonic() - began)
