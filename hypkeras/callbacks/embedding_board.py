import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tensorboard.plugins import projector

from hypkeras.basics.labels import as_labels
from hypkeras.geometry.euclidean import EUCLIDEAN
from hypkeras.geometry.space import space_of
from hypkeras.plots.canvas import render
from hypkeras.plots.picture import draw
from hypkeras.plots.scene import Scene, flatten

_MOST_POINTS = 20_000  # more would only slow the browser


class EmbeddingBoard(keras.callbacks.Callback):
    """Logs losses, the rate, radius histograms, pictures and the projector for TensorBoard.

    It works with any model that has a table of points in `model.embedding`.

    Args:
        log_dir: Where to write.
        labels: Colours the picture: one label a row, or for a graph model a mapping by name.
        picture_share: The most of the training time that pictures may take. The first and the
            last are always drawn; 1 draws every epoch.
    """

    def __init__(
        self, log_dir: str | os.PathLike, labels: Any = None, picture_share: float = 0.2
    ) -> None:
        super().__init__()
        self.log_dir, self.labels, self.picture_share = Path(log_dir), labels, picture_share

    def on_train_begin(self, logs: Any = None) -> None:
        self._writer = tf.summary.create_file_writer(os.fspath(self.log_dir))
        self._step, self._drawn, self._next_picture = 0, -1, 0.0
        self._table = getattr(getattr(self.model, "embedding", None), "table", None)
        if self._table is not None:
            count, index = self._table.shape[0], getattr(self.model, "index", None)
            self._rows = np.sort(np.random.default_rng(0).permutation(count)[:_MOST_POINTS])
            self._names = self._rows if index is None else [index.names[at] for at in self._rows]
            self._labels = None
            if self.labels is not None:
                self._labels = as_labels(self.labels, count, index).take(self._rows)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        rate = getattr(self.model, "current_learning_rate", self.model.optimizer.learning_rate)
        self._rate = float(rate.numpy())
        if self._drawn < 0:
            self._step = epoch
            self._draw()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._write_scalars({**(logs or {}), "learning_rate": self._rate}, epoch + 1)
        if self._table is not None:
            with self._writer.as_default(self._step):
                tf.summary.histogram("radius", np.linalg.norm(self._vectors(), axis=1))
        if time.monotonic() >= self._next_picture:
            self._draw()

    def on_train_end(self, logs: Any = None) -> None:
        self._draw()
        if self._table is not None:
            self._write_projector()
        self._writer.close()

    def replay(self, model: keras.Model, history: Sequence[Mapping[str, float]]) -> None:
        """Log a model that is already trained: its history, and where its points are now."""
        self.set_model(model)
        self.on_train_begin()
        for epoch, logs in enumerate(history, 1):
            self._write_scalars(logs, epoch)
        self.on_train_end()

    def _write_scalars(self, values: Mapping[str, float], step: int) -> None:
        self._step = step
        with self._writer.as_default(step):
            for name, value in values.items():
                tf.summary.scalar(name, tf.reduce_mean(value))
        self._writer.flush()

    def _vectors(self) -> np.ndarray:
        assert self._table is not None
        return tf.gather(self._table.value, self._rows).numpy()

    def _draw(self) -> None:
        if self._table is None or self._drawn == self._step:
            return
        began = time.monotonic()
        space = space_of(self._table) or EUCLIDEAN
        vectors = flatten(self._vectors(), keep_length=space.curved)
        figure = draw(Scene(vectors, space.name, labels=self._labels), title=f"epoch {self._step}")
        with self._writer.as_default(self._step):
            tf.summary.image("embedding", tf.io.decode_png(render(figure, dpi=80))[None])
        self._drawn, now = self._step, time.monotonic()
        self._next_picture = now + (now - began) * (1 / max(self.picture_share, 1e-9) - 1)

    def _write_projector(self) -> None:
        labels = [""] * len(self._rows) if self._labels is None else self._labels.texts()
        rows = [("name", "label"), *zip(self._names, labels, strict=True)]
        lines = ("\t".join(" ".join(str(cell).split()) or "-" for cell in row) for row in rows)
        (self.log_dir / "names.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        vectors = self._vectors()  # the projector shows nothing of fewer than three columns
        vectors = np.pad(vectors, [(0, 0), (0, max(0, 3 - vectors.shape[1]))])
        np.savetxt(self.log_dir / "points.tsv", vectors, "%.5g", "\t")
        config = projector.ProjectorConfig()
        config.embeddings.add(
            tensor_name="embedding", tensor_path="points.tsv", metadata_path="names.tsv"
        )
        projector.visualize_embeddings(os.fspath(self.log_dir), config)
