"""Parametric t-SNE beside umap-learn's ParametricUMAP, on MNIST's training and test rows."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import hypkeras as hk
from benchmarks.inputs import images, vectors
from benchmarks.measuring import row, table, timed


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
    measure(("images", "hypkeras"), hk.ParametricTSNE(random_state=0), data.reshape(-1, 28, 28))


def umap():
    from umap.parametric_umap import ParametricUMAP

    for name, data in inputs().items():
        measure((name, "ParametricUMAP"), ParametricUMAP(keras_fit_kwargs={"verbose": 0}), data)


PARTS = ours, umap
