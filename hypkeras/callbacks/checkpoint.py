import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import joblib
import keras
import numpy as np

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
        # Not Keras's own format: HDF5 crashes the process if the disk fills under it.
        self.path = Path(folder) / "checkpoint.npz"
        self.history: list[dict[str, float]] = []
        self._due = 0.0

    def restore(self, model: keras.Model) -> int:
        """Load the checkpoint, if there is one, and return the epoch to go on from."""
        if self.path.exists():
            with np.load(self.path) as file:
                job, self.history = json.loads(file["record"].item())
                values = [file[name] for name in file if name != "record"]
            if changed := [name for name in self.job if self.job[name] != job.get(name)]:
                raise ValueError(
                    f"The checkpoint in {self.path.parent} is of another job, which differs in: "
                    f"{', '.join(changed)}. Repeat that job, or remove the checkpoint."
                )
            if not model.optimizer.built:
                model.optimizer.build(model.trainable_variables)
            for variable, value in zip(_state(model), values, strict=True):
                variable.assign(value)
        return len(self.history)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.history.append({name: float(value) for name, value in logs.items()})
        if (began := time.monotonic()) < self._due:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name("draft.npz")
        values = (variable.numpy() for variable in _state(self.model))
        try:
            np.savez(draft, *values, record=json.dumps([self.job, self.history]))
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
        self._due = began + _TIME_PER_WRITE * (time.monotonic() - began)


def _state(model: keras.Model) -> list[keras.Variable]:
    return [*model.weights, *model.optimizer.variables]
