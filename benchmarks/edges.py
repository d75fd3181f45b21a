"""The method `edges` on hierarchies, beside gensim's Poincaré model, and the adding of nodes."""

import numpy as np
from gensim.models.poincare import PoincareModel
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression

import hypkeras as hk
from benchmarks.inputs import graph, node_labels, referee
from benchmarks.measuring import row, table, timed


def embed(source, dim, **options):
    return timed(hk.embed_graph, source, dim, "edges", verbose=0, **options)


def precision(points, name):
    return referee().reconstruction(points[:, 0], points[:, 1:], graph(name).adjacency)["map"]


def poincare(name, dim, epochs, burn_in):
    arcs = list(zip(*graph(name).adjacency.nonzero(), strict=True))
    model = PoincareModel(arcs, size=dim, burn_in=burn_in)
    seconds = timed(model.train, epochs)[1]
    ball = np.array([model.kv[node] for node in range(len(graph(name).nodes))])
    return hk.geometry.from_poincare(ball).numpy(), seconds


def reconstruction():
    table("Graph", "Dimensions", "Seconds", "MAP at the start", "MAP", "Routing")
    for name, dim in [("mammals", 2), ("mammals", 5), ("nouns", 10)]:
        (start, _), (end, seconds) = embed(graph(name), dim, epochs=0), embed(graph(name), dim)
        routing = referee().greedy_routing(end.radius, end.direction, graph(name).links())
        row(name, dim, seconds, *(precision(one.points, name) for one in (start, end)), routing)


def beside_gensim():
    table("Mammals, 5 dimensions", "Seconds", "MAP")
    points, seconds = poincare("mammals", 5, epochs=50, burn_in=10)
    row("gensim, 50 epochs", seconds, precision(points, "mammals"))
    for epochs in (0, 1, None):
        found, seconds = embed(graph("mammals"), 5, epochs=epochs)
        row(f"hypkeras, epochs={epochs}", seconds, precision(found.points, "mammals"))

    table("Nouns, 10 dimensions", "Thousand edges a second")
    nouns = graph("nouns")
    row("gensim", nouns.edge_count / poincare("nouns", 10, epochs=1, burn_in=0)[1] / 1e3)
    found, seconds = embed(nouns, 10)
    order = np.argsort(np.arctan2(found.direction[:, 1], found.direction[:, 0]))
    sample = hk.data.edge_blocks(nouns, batch_size=32, order=order, seed=0).take(20)
    per_step = np.mean([np.count_nonzero(labels > 0) for _, labels in sample])
    row("hypkeras", per_step * int(found.model.optimizer.iterations) / seconds / 1e3)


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
