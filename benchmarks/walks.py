"""The methods `paper` and `walks`, beside ProNE, gensim's DeepWalk and fastnode2vec."""

import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp

import hypkeras as hk
from benchmarks.inputs import graph, node_labels
from benchmarks.measuring import apart, mean, row, table, timed
from benchmarks.scale import embed_public_graph
from training.deepwalk import skip_gram, write_walks

SEEDS = range(3)


def score(name, features, **options):
    repeats = 10 if len(features) < 10_000 else 3 if len(features) < 100_000 else 1
    scores = hk.evaluation.classification(features, node_labels(name), repeats=repeats, **options)
    return {key: scores[key] for key in ("macro_f1", "micro_f1")}


def ours(name, dim, **options):
    """Mean seconds, compilation included, and mean scores."""
    runs = [timed(hk.embed_graph, graph(name), dim, seed=s, verbose=0, **options) for s in SEEDS]
    return np.mean([one[1] for one in runs]), mean([score(name, one[0].tangent) for one in runs])


def deepwalk(name, dim, walks=10, length=80, window=10):
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_walks(graph(name), Path(folder) / "walks", walks, length)
        return timed(skip_gram, corpus, len(graph(name).nodes), dim, window)


def prone(name, dim):
    from nodevectors import ProNE

    adjacency = sp.csr_matrix(graph(name).adjacency)
    return timed(ProNE(n_components=dim, verbose=False).fit_transform, adjacency)


def untrained(name, dim):
    found, seconds = timed(hk.embed_graph, graph(name), dim, "walks", epochs=0, verbose=0)
    return found.tangent, seconds


def node2vec(name, dim):
    import fastnode2vec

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


def start_beside_prone():
    """Both compile on first use. Where a call takes under a few seconds, the best of three."""
    table("Graph", "Dimensions", "Our seconds", "Micro-F1", "ProNE's seconds", "Micro-F1", "Ratio")
    for tool in (untrained, prone):
        tool("cora", 16)
    for name, calls in [("blogcatalog", 3), ("pubmed", 3), ("dblp", 1)]:
        for dim in (16, 128):
            cells = []
            for tool in (untrained, prone):
                runs = [tool(name, dim) for _ in range(calls)]
                cells += [min(seconds for _, seconds in runs), score(name, runs[0][0])["micro_f1"]]
            row(name, dim, *cells, cells[2] / cells[0])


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


PARTS = paper, plane, start_beside_prone, beside_gensim, web_graph
