"""For each method, a generated graph on which training must beat the start that it is given."""

import networkx as nx
import numpy as np
import pytest

import hypkeras as hk
from hypkeras.graph_embedding.methods import METHODS


def reconstruction(embedding):
    return hk.evaluation.reconstruction(embedding.points, embedding.graph.adjacency)["map"]


def unseen_links(embedding):
    return hk.evaluate(embedding, tasks=["links"]).loc["link_auc", "hyperbolic"]


def classification(embedding):
    groups = np.array(embedding.nodes) // 20
    return hk.evaluation.classification(embedding.tangent, groups, repeats=2)["micro_f1"]


# A graph, the dimension, a score, and a value of it that lies between the start's and the end's.
TRIALS = {
    "walks": (nx.powerlaw_cluster_graph(600, 2, 0.8, seed=0), 8, reconstruction, 0.7),
    "edges": (nx.powerlaw_cluster_graph(400, 3, 0.5, seed=0), 16, reconstruction, 0.87),
    "links": (nx.random_geometric_graph(600, 0.1, seed=0), 4, unseen_links, 0.98),
    "paper": (nx.planted_partition_graph(2, 20, 0.4, 0.02, seed=0), 2, classification, 0.85),
}


@pytest.mark.parametrize("method", METHODS)
def test_training_beats_its_start(method):
    graph, dim, score, bar = TRIALS[method]
    trained, start = (
        score(hk.embed_graph(graph, dim, method, epochs=epochs, verbose=0)) for epochs in (None, 0)
    )
    assert trained > bar > start
