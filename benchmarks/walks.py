"""The methods `paper` and `walks`, beside ProNE and gensim's DeepWalk."""

from functools import cache

import numpy as np

import hypkeras as hk
from benchmarks import peers
from benchmarks.deepwalk import WELL_TRAINED, Protocol, deepwalk
from benchmarks.inputs import graph, node_labels
from benchmarks.measuring import by_peer, row, table, timed

SEEDS = range(3)
# gensim gets the first of these whose F1 is within the tolerance of its well-trained one.
CHEAPER = [
    Protocol(walks=2, length=40, window=5),
    Protocol(walks=5, length=40, window=5),
    Protocol(walks=10, length=40, window=5),
    Protocol(walks=10, length=80, window=5),
]
F1_TOLERANCE = 0.005


def score(name, features, **options):
    repeats = 10 if len(features) < 10_000 else 3 if len(features) < 100_000 else 1
    return hk.evaluation.classification(features, node_labels(name), repeats=repeats, **options)


@cache
def ours(name, dim, measure="micro_f1", **options):
    """The least seconds and the mean F1 over the seeds, or on com-DBLP those of one."""
    hk.embed_graph(graph("karate"), dim, "walks", verbose=0, **options)  # loads the compiled loops
    runs = [
        timed(hk.embed_graph, graph(name), dim, "walks", seed=seed, verbose=0, **options)
        for seed in (SEEDS[:1] if name == "dblp" else SEEDS)
    ]
    f1 = np.mean([score(name, found.tangent)[measure] for found, _ in runs])
    return min(seconds for _, seconds in runs), f1


def paper():
    table("Graph", "Macro-F1")
    for name in ("karate", "polbooks", "football", "adjnoun", "polblogs"):
        runs = (hk.embed_graph(graph(name), method="paper", seed=s, verbose=0) for s in SEEDS)
        row(name, np.mean([score(name, one.poincare, paper=True)["macro_f1"] for one in runs]))


def plane():
    table("Macro-F1", "Untrained", "Trained", "Flat")
    for name in ("football", "cora", "pubmed"):
        variants = {"epochs": 0}, {}, {"geometry": "euclidean"}
        row(name, *(ours(name, 2, "macro_f1", **options)[1] for options in variants))


def beside_prone():
    titles = [f"{tool}{what}" for tool in ("ProNE", "Untrained", "Trained") for what in (", s", "")]
    table("Micro-F1", "Dimensions", *titles, "Flat")
    for name in ("blogcatalog", "pubmed", "dblp"):
        for dim in (16, 128):
            calls = 1 if (name, dim) == ("dblp", 128) else 3
            vectors, seconds = by_peer(peers.prone, graph(name).adjacency, dim, calls)
            theirs = seconds, score(name, vectors)["micro_f1"]
            own = *ours(name, dim, epochs=0), *ours(name, dim)
            row(name, dim, *theirs, *own, ours(name, dim, geometry="euclidean")[1])


def beside_gensim():
    table("Graph", "Dimensions", "Seconds", "Micro-F1", "gensim's", "Seconds", "Micro-F1", "Ratio")
    for name in ("cora", "pubmed", "blogcatalog"):
        for dim in (16, 128):
            full = _gensim(name, dim, WELL_TRAINED)
            cheaper = (_gensim(name, dim, protocol) for protocol in CHEAPER)
            best = next((one for one in cheaper if one[2] > full[2] - F1_TOLERANCE), full)
            own_seconds, own_f1 = ours(name, dim)
            row(name, dim, own_seconds, own_f1, *best, best[1] / own_seconds)


def _gensim(name, dim, protocol):
    [(vectors, seconds)] = deepwalk(graph(name), [dim], protocol)
    return protocol[:3], seconds, score(name, vectors)["micro_f1"]


PARTS = paper, plane, beside_prone, beside_gensim
