"""t-SNE beside its peers. Each tool runs in a process of its own, on 2 threads."""

import importlib
import tempfile

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.inputs import CACHE, images, referee, vectors
from benchmarks.measuring import apart, row, table, timed

# The module that holds each `TSNE`, and the fastest settings found for it.
TOOLS = {
    "hypkeras": ("hypkeras", {"random_state": 0}),
    "tsne-h2pack": ("tsne_h2pack", {"n_jobs": 2}),
    "tsne-h2pack, exact search": ("tsne_h2pack", {"n_jobs": 2, "knn_method": "exact"}),
    "manifolds-rs": ("manifolds_rs", {"approx": "fft_3k", "ann": "ivf"}),
    "scikit-learn-intelex": ("sklearnex.manifold", {"n_jobs": 2}),
    "openTSNE": ("openTSNE.sklearn", {"n_jobs": 2}),
    "scikit-learn": ("sklearn.manifold", {"n_jobs": 2}),
}
FAST = ("hypkeras", "tsne-h2pack, exact search", "manifolds-rs")


def calls(tool, name, count, dim, repeats):
    """The seconds of each call. The last map is left in the cache."""
    module, settings = TOOLS[tool]
    data, seconds = vectors(name)[0][:count], []
    settings = settings | ({"n_components": dim} if dim != 2 else {})
    for _ in range(repeats):
        points, took = timed(importlib.import_module(module).TSNE(**settings).fit_transform, data)
        seconds.append(took)
    np.save(CACHE / "map.npy", points)
    return seconds


def compare(name, count, tools, dim=2, repeats=2):
    CACHE.mkdir(exist_ok=True)
    judge, own = referee().MapReferee(vectors(name)[0][:count]), None
    for tool in tools:
        # One long call tells enough, unless the tool compiles something during it.
        again = tool in ("hypkeras", "tsne-h2pack") or (tool in FAST and count <= 10_000)
        seconds, whole, _ = apart(calls, tool, name, count, dim, repeats if again else 1)
        best = min(seconds[1:] or seconds)
        own, scores = own or best, judge.score(np.load(CACHE / "map.npy"))
        row(f"{name} {count:,}", tool, best, whole - sum(seconds[1:]), *scores.values(), best / own)


def heading():
    table("Input", "Tool", "Seconds", "As a new process", "KL", "Recall", "Time over ours")


def small():
    heading()
    compare("pbmc3k", 2638, FAST, repeats=4)
    compare("mnist", 2500, FAST, repeats=4)
    compare("fashion", 10_000, FAST, repeats=4)
    compare("mnist", 10_000, [*FAST, *list(TOOLS)[4:]], repeats=4)


def large():
    heading()
    for name in ("mnist", "fashion"):
        compare(name, 70_000, ["hypkeras", "tsne-h2pack", *FAST[1:]])


def three_dimensions():
    heading()
    compare("mnist", 70_000, ["hypkeras", "tsne-h2pack, exact search"], dim=3, repeats=1)


def first_run():
    table("MNIST 70,000", "Seconds as a new process")
    with tempfile.TemporaryDirectory() as empty:
        job = calls, "hypkeras", "mnist", 70_000, 2, 1
        row("with nothing compiled yet", apart(*job, NUMBA_CACHE_DIR=empty)[1])


def wide():
    import hypkeras as hk

    table("MNIST 70,000 x 784", "Seconds")
    row("hypkeras", timed(hk.TSNE(random_state=0).fit, images("mnist")[0])[1])


def transform():
    """Both tools place the rows in one map, made by hypkeras."""
    import openTSNE

    import hypkeras as hk

    table("10,000 into 60,000", "Seconds", "10-NN accuracy")
    (old, new), (known, wanted) = (np.split(part, [60_000]) for part in vectors("mnist"))
    ours = hk.TSNE(random_state=0).fit(old)
    affinities = openTSNE.affinity.PerplexityBasedNN(old, n_jobs=2)
    theirs = openTSNE.TSNEEmbedding(ours.embedding_.astype(float), affinities, n_jobs=2)
    judge = KNeighborsClassifier(10).fit(ours.embedding_, known)
    for tool, fitted in {"hypkeras": ours, "openTSNE": theirs}.items():
        placed, seconds = timed(fitted.transform, new)
        row(tool, seconds, judge.score(np.array(placed), wanted))


PARTS = small, large, three_dimensions, first_run, wide, transform
