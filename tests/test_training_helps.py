"""For each method, a generated graph on which training must beat the start that it is given."""

import networkx as nx
import numpy as np
import pytest

import hypkeras as hk
from hypkeras.graph_embedding.methods import METHODS


def reconstruction(embedding):
    return hk.evaluation.reconstruction(embedding.points, embedding.graph.adjacency)["map"]


def classification(embedding):
    groups = np.array(embedding.nodes) // 20
    return hk.evaluation.classification(embedding.tangent, groups, repeats=2)["micro_f1"]


# A graph, its options, a score, the least that training must reach, and the least it must add.
TRIALS = {
    "walks": (
        nx.planted_partition_graph(40, 20, 0.3, 0.003, seed=0),
        {"dim": 6},
        classification,
        0.8,
        0.05,
    ),
    "edges": (
        nx.powerlaw_cluster_graph(400, 3, 0.5, seed=0),
        {"dim": 16},
        reconstruction,
        0.6,
        0.1,
    ),
    "paper": (nx.planted_partition_graph(2, 20, 0.4, 0.02, seed=0), {}, classification, 0.85, 0.25),
}


@pytest.mark.parametrize("method", METHODS)
def test_training_beats_its_start(method):
    graph, options, score, least, least_gain = TRIALS[method]
    trained, start = (
        score(hk.embed_graph(graph, method=method, epochs=epochs, verbose=0, **options))
        for epochs in (None, 0)
    )
    assert trained > max(least, start + least_gain)
