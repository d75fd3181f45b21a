"""The methods `paper` and `walks`, beside gensim's DeepWalk and fastnode2vec."""

import tempfile
from pathlib import Path

import fastnode2vec
import numpy as np
import scipy.sparse as sp

import hypkeras as hk
from benchmarks.inputs import graph, node_labels, referee
from benchmarks.measuring import apart, mean, row, table, timed
from benchmarks.scale import embed_public_graph
from training.deepwalk import skip_gram, write_walks

SEEDS = range(3)


def score(name, features, **options):
    repeats = 10 if len(features) < 10_000 else 3
    return referee().classification(features, node_labels(name), repeats=repeats, **options)


def ours(name, dim, **options):
    """Mean seconds, compilation included, and mean scores."""
    runs = [timed(hk.embed_graph, graph(name), dim, seed=s, verbose=0, **options) for s in SEEDS]
    return np.mean([one[1] for one in runs]), mean([score(name, one[0].tangent) for one in runs])


def deepwalk(name, dim, walks=10, length=80, window=10):
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_walks(graph(name), Path(folder) / "walks", walks, length)
        return timed(skip_gram, corpus, len(graph(name).nodes), dim, window)


def node2vec(name, dim):
    edges = np.column_stack(sp.triu(graph(name).adjacency).nonzero()).astype(str).tolist()
    loaded = fastnode2vec.Graph(edges, directed=False, weighted=False, verbose=False)
    model = fastnode2vec.Node2Vec(loaded, dim, walk_length=80, window=10, workers=2)
    seconds = timed(model.train, epochs=10, verbose=False)[1]
    return model.wv[[str(node) for node in range(len(graph(name).nodes))]], seconds


def paper():
    table("Graph", "Macro-F1")
    for name in ("karate", "polbooks", "football", "adjnoun", "polblogs"):
        runs = (hk.embed_graph(graph(name), method="paper", seed=s, verbose=0) for s in SEEDS)
        row(name, mean([score(name, one.poincare, paper=True) for one in runs])["macro_f1"])


def plane():
    table("Graph", "Start", "Trained", "Flat baseline")
    for name in ("football", "cora", "pubmed"):
        variants = {"epochs": 0}, {}, {"geometry": "euclidean"}
        row(name, *(ours(name, 2, **options)[1]["macro_f1"] for options in variants))


def beside_gensim():
    table("Graph", "Dimensions", "Tool", "Seconds", "Macro-F1", "Micro-F1", "Time over ours")
    for name in ("cora", "pubmed", "blogcatalog"):
        for dim in (16, 128):
            own, scores = ours(name, dim)
            row(name, dim, "hypkeras", own, *scores.values(), "")
            features, seconds = deepwalk(name, dim)
            full = score(name, features)
            row(name, dim, "gensim", seconds, *full.values(), seconds / own)
            if dim == 128 or name == "cora":
                continue
            if name == "blogcatalog":
                features, seconds = node2vec(name, dim)
                row(
                    name,
                    dim,
                    "fastnode2vec",
                    seconds,
                    *score(name, features).values(),
                    seconds / own,
                )
            for setting in [(2, 40, 5), (5, 40, 5), (10, 40, 5), (10, 80, 5)]:
                features, seconds = deepwalk(name, dim, *setting)
                cheap = score(name, features)
                if all(cheap[key] > full[key] - 0.005 for key in full):
                    row(name, dim, f"gensim {setting}", seconds, *cheap.values(), seconds / own)
                    break


def web_graph():
    """gensim's time is in proportion to its corpus, so a tenth of the corpus is timed."""
    table("Seconds", "Peak GB", "gensim, 1 walk a node", "Ten times that, over ours")
    seconds, _, peak = apart(embed_public_graph, "cnr-2000", 16)
    tenth = deepwalk("cnr-2000", 16, walks=1)[1]
    row(seconds, peak, tenth, 10 * tenth / seconds)


PARTS = paper, plane, beside_gensim, web_graph
