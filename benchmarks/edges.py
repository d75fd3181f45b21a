"""The method `edges` on hierarchies, beside gensim's Poincaré model, and the adding of nodes."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression

import hypkeras as hk
from benchmarks import peers
from benchmarks.inputs import graph, node_labels
from benchmarks.measuring import by_peer, row, table, timed
from benchmarks.networks import embed, precision, routing


def reconstruction():
    table("Graph", "Dimensions", "Seconds", "MAP", "Untrained", "Flat", "Routing")
    embed(graph("mammals"), 3)  # loads the compiled loops
    for name, dim in [("mammals", 2), ("mammals", 5), ("nouns", 10)]:
        found, seconds = embed(graph(name), dim)
        variants = {"epochs": 0}, {"geometry": "euclidean"}
        others = [embed(graph(name), dim, **options)[0] for options in variants]
        row(name, dim, seconds, *map(precision, [found, *others]), routing(found))


def beside_gensim():
    table("gensim on mammals, 5 dimensions", "Seconds", "MAP")
    adjacency = graph("mammals").adjacency
    for epochs in (50, 200):
        ball, seconds = by_peer(peers.poincare, adjacency, 5, epochs)
        scores = hk.evaluation.reconstruction(hk.geometry.from_poincare(ball).numpy(), adjacency)
        row(f"{epochs} epochs", seconds, scores["map"])


def adding():
    """5% of the nodes are held out; those that then have no path to the rest are not scored."""
    table("Method", "Accuracy added", "Trained with the rest", "Seconds to add", "To refit")
    cora, classes = graph("cora"), node_labels("cora").argmax(axis=1)
    edges = np.column_stack(cora.adjacency.nonzero())
    component = connected_components(cora.adjacency)[1]
    for method in ("walks", "edges"):
        results = []
        whole, refitting_time = timed(hk.embed_graph, edges, 16, method, verbose=0)
        for seed in range(8):
            held = np.random.default_rng(seed).random(len(classes)) < 0.05
            rest = hk.embed_graph(edges[~held[edges].any(axis=1)], 16, method, verbose=0)
            reached = np.isin(component, component[rest.nodes])[edges[:, 0]]
            new = edges[reached & ~np.isin(edges, rest.nodes).all(axis=1)]
            grown, adding_time = timed(rest.add_nodes, new)
            tested = [node for node in grown.nodes if held[node]]
            scores = (_accuracy(one, rest.nodes, tested, classes) for one in (grown, whole))
            results.append([*scores, adding_time, refitting_time])
        row(method, *np.mean(results, axis=0))


def _accuracy(embedding, train, test, classes):
    known, unknown = (embedding.tangent[embedding.model.index.rows(x)] for x in (train, test))
    classifier = LogisticRegression(C=10, max_iter=500).fit(known, classes[train])
    return classifier.score(unknown, classes[test])


PARTS = reconstruction, beside_gensim, adding
