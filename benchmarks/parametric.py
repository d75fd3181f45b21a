"""Parametric t-SNE on rows that it has not seen, beside `TSNE.transform`."""

import numpy as np
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier

import hypkeras as hk
from benchmarks.inputs import vectors
from benchmarks.maps import placed_recall
from benchmarks.measuring import row, table, timed


def unseen_rows():
    """A random fifth of the rows is held out."""
    table("Input", "Estimator", "Seconds", "Recall", "10-NN accuracy")
    inputs = {"digits": load_digits(return_X_y=True)}
    inputs |= {name: vectors(name) for name in ("pbmc3k", "mnist")}
    for name, (data, classes) in inputs.items():
        old, new = np.split(np.random.default_rng(0).permutation(len(data)), [len(data) * 4 // 5])
        for estimator in (hk.TSNE(random_state=0), hk.ParametricTSNE(random_state=0)):
            points, seconds = timed(estimator.fit_transform, data[old])
            placed = estimator.transform(data[new])
            recall = placed_recall(data[old], data[new], points, placed)
            judge = KNeighborsClassifier(10).fit(points, classes[old])
            row(name, type(estimator).__name__, seconds, recall, judge.score(placed, classes[new]))


PARTS = (unseen_rows,)
