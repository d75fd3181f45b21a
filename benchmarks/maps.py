"""t-SNE beside its peers. Each tool runs in a process of its own, on 2 threads."""

import sys
import tempfile

import numpy as np
from sklearn.datasets import load_digits, make_circles, make_swiss_roll
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

import hypkeras as hk
from benchmarks import peers
from benchmarks.inputs import VECTORS, vectors
from benchmarks.measuring import PEERS_PYTHON, apart, by_peer, fastest, process, row, table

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
FAST = "hypkeras", "tsne-h2pack, exact search", "manifolds-rs"
COMPILING = "hypkeras", "tsne-h2pack"  # their first call compiles or loads something


def exact_affinities(data):
    graph = kneighbors_graph(data, n_neighbors=90, mode="distance")
    return hk.affinities.affinities(graph, perplexity=30, metric="precomputed")


def compare(title, data, tools, calls=1, **settings):
    """A row for each tool, with the best time of its `calls`."""
    truth, own = exact_affinities(data), None
    for tool in tools:
        module, own_settings = TOOLS[tool]
        count = calls + (tool in COMPILING)
        python = sys.executable if tool == "hypkeras" else PEERS_PYTHON
        job = peers.tsne, module, own_settings | settings, data, count
        (points, seconds), whole, _ = apart(*job, python=python)
        own = own or min(seconds)
        scores = hk.evaluation.tsne_scores(truth, points).values()
        row(title, tool, min(seconds), whole - sum(seconds[1:]), *scores, min(seconds) / own)


def heading():
    table("Input", "Tool", "Seconds", "As a new process", "KL", "Recall", "Time over ours")


def separate_rings(count=1500, rings=3):
    random = np.random.default_rng(0)
    angle, ring = random.uniform(0, 2 * np.pi, count), np.arange(count) % rings
    exact = np.column_stack([np.cos(angle) + 4 * ring, np.sin(angle), np.zeros(count)])
    return exact + 0.02 * random.normal(size=exact.shape)


def small():
    heading()
    inputs = {
        "separate rings": separate_rings(),
        "nested rings": make_circles(1000, factor=0.5, noise=0.03, random_state=0)[0],
        "Swiss roll": make_swiss_roll(2000, random_state=0)[0],
        "digits": load_digits().data,
        "pbmc3k": vectors("pbmc3k")[0],
        "mnist 2,500": vectors("mnist")[0][:2500],
    }
    for name, data in inputs.items():
        compare(name, data.astype(np.float32), [*FAST[:2], "openTSNE", "scikit-learn"])


def medium():
    heading()
    for name in ("mnist", "fashion"):
        compare(f"{name} 10,000", vectors(name)[0][:10_000], FAST, calls=3)
    compare("mnist 10,000", vectors("mnist")[0][:10_000], ["hypkeras", *list(TOOLS)[4:]])


def large():
    """At this size, tsne-h2pack's approximate search is its faster one."""
    heading()
    for name in ("mnist", "fashion"):
        compare(f"{name} 70,000", vectors(name)[0], [*COMPILING, "manifolds-rs"], calls=2)


def three_dimensions():
    heading()
    compare("mnist 70,000", vectors("mnist")[0], ["hypkeras"], n_components=3)


def first_run():
    table("MNIST 70,000", "Seconds as a new process")
    with tempfile.TemporaryDirectory() as empty:
        job = peers.tsne, *TOOLS["hypkeras"], vectors("mnist")[0], 1
        row("with nothing compiled yet", apart(*job, NUMBA_CACHE_DIR=empty)[1])


def wide():
    table("MNIST 70,000 x 784", "Seconds", "Peak GB")
    with tempfile.TemporaryDirectory() as folder:
        command = "tsne", VECTORS / "mnist/mnist.npz", "-o", f"{folder}/run"
        row("`hypkeras tsne`", *process("hypkeras_cli", *command))


def placed_recall(old, new, old_points, new_points):
    """The share of a new row's 10 nearest mapped rows that are so in the map too."""
    true, shown = (
        NearestNeighbors(n_neighbors=10).fit(known).kneighbors(added)[1]
        for known, added in [(old, new), (old_points, new_points)]
    )
    return (true[:, :, None] == shown[:, None]).any(axis=2).mean()


def transform():
    """Both tools place the rows in one map, made by hypkeras."""
    table("10,000 into 60,000", "Seconds", "Recall")
    old, new = np.split(vectors("mnist")[0], [60_000])
    fitted = hk.TSNE(random_state=0).fit(old)
    results = {
        "hypkeras": (fitted.embedding_, *fastest(2, fitted.transform, new)),
        "openTSNE": by_peer(peers.open_tsne_transform, old, fitted.embedding_, new),
    }
    for tool, (points, placed, seconds) in results.items():
        row(tool, seconds, placed_recall(old, new, points, placed))


PARTS = small, medium, large, three_dimensions, first_run, wide, transform
