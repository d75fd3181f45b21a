"""Parametric t-SNE beside umap-learn's ParametricUMAP, on MNIST's training and test rows."""

import time

import keras
import numpy as np
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import hypkeras as hk
from benchmarks.inputs import images, vectors
from benchmarks.measuring import row, table, timed


class TimeLimit(keras.callbacks.Callback):
    def on_train_begin(self, logs=None):
        self.deadline, self.share = time.monotonic() + 60, 0.0

    def on_train_batch_end(self, batch, logs=None):
        self.share += 1 / (self.params["steps"] * self.params["epochs"])
        self.model.stop_training = time.monotonic() > self.deadline


def measure(title, estimator, data):
    (old, new), (known, wanted) = (np.split(part, [60_000]) for part in (data, images("mnist")[1]))
    points, seconds = timed(estimator.fit_transform, old)
    true, shown = (
        NearestNeighbors(n_neighbors=31).fit(space).kneighbors(space[::20])[1][:, 1:]
        for space in (old.reshape(len(old), -1), points)
    )
    recall = (true[:, :, None] == shown[:, None]).any(axis=2).mean()
    accuracy = KNeighborsClassifier(10).fit(points, known).score(estimator.transform(new), wanted)
    row(*title, seconds, recall, accuracy)


def inputs():
    table("Input", "Tool", "Seconds", "30-NN recall", "Accuracy on unseen rows")
    return {"components": vectors("mnist")[0], "pixels": images("mnist")[0] / np.float32(255)}


def ours():
    for name, data in inputs().items():
        measure((name, "hypkeras"), hk.ParametricTSNE(random_state=0), data)


def umap():
    """Its full schedule is long, so it is stopped after 60 s of training, on the easier input."""
    from umap.parametric_umap import ParametricUMAP

    peer = ParametricUMAP(keras_fit_kwargs={"callbacks": [limit := TimeLimit()]})
    measure(("components", "ParametricUMAP"), peer, inputs()["components"])
    row("components", f"{limit.share:.0%} of its steps", "", "", "")


PARTS = ours, umap
