"""Points from features: parents for new items, and links and classes in citation graphs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize

import hypkeras as hk
from benchmarks.inputs import GRAPHS
from benchmarks.measuring import apart, mean, row, table, timed
from benchmarks.networks import held_out_auc
from hypkeras.graph_embedding.features.rows import for_nodes
from hypkeras.graph_embedding.features.training import FeatureJob

SEEDS = range(3)
# Each row of a table, and what it changes in the call.
VARIANTS = {"hypkeras": {}, "flat twin": {"geometry": "euclidean"}, "untrained": {"epochs": 0}}


class Subtree:
    """A part of WordNet without a fifth of its leaves, and a sentence embedding for each noun."""

    def __init__(self, name):
        stored = np.load(GRAPHS / f"wordnet_features/{name}.npz")
        self.arcs, self.vectors = stored["edges"], stored["x"]
        self.kept, self.new = hk.evaluation.split_leaves(self.arcs)
        self.known = np.unique(self.kept)
        self.features = pd.DataFrame(self.vectors[self.known], index=self.known)

    def embed(self, **options):
        return hk.embed_graph(self.kept, dim=64, features=self.features, verbose=0, **options)

    def score(self, suggestions):
        return hk.evaluation.parent_ranking(self.new, suggestions, self.arcs)

    def judge(self, embedding):
        rankings = embedding.suggest_parents(self.vectors[self.new])
        scores = self.score([[node for node, _ in ranking] for ranking in rankings])
        return scores | {"claimed": np.mean([ranking[0][1] for ranking in rankings])}

    def simple_answers(self, voters=10):
        unit = normalize(self.vectors.astype(float))
        likeness = unit[self.new] @ unit[self.known].T
        nearest = np.argsort(-likeness, axis=1)[:, :voters]
        shape = (len(unit),) * 2
        parents = sp.csr_array((np.ones(len(self.kept)), tuple(self.kept.T)), shape)[self.known]
        votes = [
            own[some] ** 8 @ parents[some] for own, some in zip(likeness, nearest, strict=True)
        ]
        return {
            "nearest text": self.known[nearest],
            "vote of neighbours": np.argsort(-np.array(votes), axis=1)[:, :10],
        }


def parents():
    table("Subtree", "Method", "Seconds", "Accuracy", "Top 10", "Mean first probability")
    for name in ("animal", "artifact"):
        subtree = Subtree(name)
        for method, suggestions in subtree.simple_answers().items():
            row(name, method, "", *subtree.score(suggestions).values(), "")
        for method, options in VARIANTS.items():
            runs = [timed(subtree.embed, seed=seed, **options) for seed in SEEDS]
            scores = mean([{"seconds": time, **subtree.judge(one)} for one, time in runs])
            row(name, method, *scores.values())


def parent_widths():
    """The suggester held to few dimensions, which `embed_graph` does not do."""
    table("Subtree", "Dimensions", "Accuracy", "Top 10", "Flat accuracy", "Flat top 10")
    for name in ("animal", "artifact"):
        subtree = Subtree(name)
        embedding = subtree.embed(epochs=0)
        features = for_nodes(subtree.features, embedding.graph, embedding.graph)
        for width in (4, 8, 16, 64):
            cells = []
            for geometry in ("hyperbolic", "euclidean"):
                settings = replace(embedding.settings, geometry=geometry, epochs=None)
                encoder = FeatureJob(embedding.graph, settings, features).train_parents(0, width)
                scores = subtree.judge(replace(embedding, encoder=encoder))
                cells += [scores["accuracy"], scores["top_10"]]
            row(name, width, *cells)


class Citations:
    def __init__(self, name):
        self.stored = stored = np.load(GRAPHS / f"planetoid/{name}.npz")
        parts = stored["x_data"], stored["x_indices"], stored["x_indptr"]
        self.words = sp.csr_array(parts, shape=tuple(stored["x_shape"]))
        edges, shape = stored["edges"], (self.words.shape[0],) * 2
        arcs = sp.csr_array((np.ones(len(edges)), tuple(edges.T)), shape)
        self.adjacency = hk.as_graph(arcs.maximum(arcs.T)).adjacency

    def link_auc(self, seed, dim=16, **options):
        options = {"features": self.words, **options}
        seconds, auc, _ = held_out_auc(hk.as_graph(self.adjacency), dim, seed=seed, **options)
        return {"auc": auc, "seconds": seconds}

    def accuracy(self, seed, dim=64, **options):
        options = {"features": self.words, "seed": seed, "verbose": 0, **options}
        tangent = hk.embed_graph(self.adjacency, dim, **options).tangent
        train, test, classes = (self.stored[part] for part in ("train", "test", "y"))
        model = LogisticRegression(max_iter=1000).fit(tangent[train], classes[train])
        return {"accuracy": model.score(tangent[test], classes[test])}

    def new_nodes(self, seed, dim=16, **options):
        """A tenth of the nodes lose all their edges, which must then be told from non-edges."""
        random = np.random.default_rng(seed)
        new, old = np.split(random.permutation(self.words.shape[0]), [self.words.shape[0] // 10])
        options = {"features": self.words[old], "seed": seed, "verbose": 0, **options}
        found = hk.embed_graph(self.adjacency[old][:, old], dim, **options)
        hidden = self.adjacency[new][:, old]
        tails, heads = hidden.nonzero()
        strangers = random.integers(len(old), size=len(tails))
        is_absent = hidden[tails, strangers] == 0
        is_edge = np.arange(len(tails) + is_absent.sum()) < len(tails)
        tails, heads = np.append(tails, tails[is_absent]), np.append(heads, strangers[is_absent])
        points = found.transform(self.words[new])
        distances = hk.geometry.distance(points[tails], found.points[heads], found.geometry)
        unit = normalize(self.words)
        cosines = np.ravel(unit[new[tails]].multiply(unit[old[heads]]).sum(axis=1))
        return {
            "auc": roc_auc_score(is_edge, -distances),
            "cosine": roc_auc_score(is_edge, cosines),
        }


def citations():
    table("Graph", "Method", "Link AUC", "Seconds", "Accuracy")
    for name in ("cora", "pubmed"):
        graph = Citations(name)
        for method, options in {**VARIANTS, "without features": {"features": None}}.items():
            scores = [
                graph.link_auc(seed, **options) | graph.accuracy(seed, **options) for seed in SEEDS
            ]
            row(name, method, *mean(scores).values())


def few_dimensions():
    table("Graph", "Dimensions", "Link AUC", "Flat twin", "Without features")
    for name in ("cora", "pubmed"):
        graph = Citations(name)
        for dim in (2, 4, 8):
            changes = {}, {"geometry": "euclidean"}, {"features": None}
            row(name, dim, *(graph.link_auc(0, dim, **change)["auc"] for change in changes))


def new_nodes():
    table("Method", "AUC of hidden edges", "The features' cosine")
    cora = Citations("cora")
    for method, options in VARIANTS.items():
        row(method, *mean([cora.new_nodes(seed, **options) for seed in SEEDS]).values())


def random_taxonomy(count, width):
    """`(child, parent)` rows, and features in which each node is like its parent."""
    random = np.random.default_rng(0)
    parent = (np.arange(count) * random.random(count) ** 2).astype(int)
    features = random.standard_normal((count, width), dtype=np.float32)
    for node in range(1, count):
        features[node] += 0.8 * features[parent[node]]
    return np.column_stack([np.arange(count), parent])[1:], features


def large_job(kind, count=100_000, width=384):
    edges, features = random_taxonomy(count, width)
    if kind == "network":
        edges = np.vstack([edges, np.random.default_rng(1).integers(count, size=(4 * count, 2))])
    embedding, seconds = timed(hk.embed_graph, edges, dim=64, features=features, verbose=0)
    return embedding.settings.method, seconds


def scale():
    table("100,000 nodes, 384 features", "Method", "Seconds", "GB")
    for kind in ("network", "taxonomy"):
        answer, _, peak = apart(large_job, kind)
        row(kind, *answer, peak)


PARTS = parents, parent_widths, citations, few_dimensions, new_nodes, scale
