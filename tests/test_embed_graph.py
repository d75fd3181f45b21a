import gc

import networkx as nx
import numpy as np
import pandas as pd
import psutil
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

import hypkeras as hk


def test_the_seed_repeats(club, karate):
    assert_array_equal(hk.embed_graph(karate, verbose=0).points, club.points)


@pytest.mark.parametrize("geometry", ["hyperbolic", "euclidean"])
@pytest.mark.parametrize(("method", "dim"), [("walks", 8), ("edges", 2), ("paper", 3)])
def test_a_messy_graph_gives_valid_points(method, dim, geometry):
    source = nx.MultiDiGraph([("a", "b"), ("a", "b"), ("b", "b"), ("b", 7), (1, 2), (2, 1)])
    source.add_node(("lone", 1))
    embedding = hk.embed_graph(source, dim, method, geometry=geometry, epochs=1, verbose=0)
    assert embedding.nodes == ["a", "b", 7, 1, 2, "('lone', 1)"]
    assert embedding.direction.shape == (6, dim)
    assert np.isfinite(embedding.points).all()
    assert embedding.graph.report["self_loops"] == embedding.graph.report["isolated_nodes"] == 1


@pytest.mark.parametrize(
    "source",
    [
        [(0, 1, 2.0), (1, 2, 3.0)],
        np.array([[0, 1, 2], [1, 2, 3.0]]),
        pd.DataFrame({"time": [9, 8], "Target": [1, 2], "Source": [0, 1], "Weight": [2, 3]}),
        sp.csr_matrix([[0, 2, 0], [2, 0, 3], [0, 3, 0]]),
        nx.Graph([(0, 1, {"weight": 2}), (1, 2, {"weight": 3})]),
    ],
)
def test_every_kind_of_input_gives_the_same_graph(source):
    graph = hk.as_graph(source)
    assert (graph.nodes, graph.directed) == ([0, 1, 2], False)
    assert_array_equal(graph.adjacency.toarray(), [[0, 2, 0], [2, 0, 3], [0, 3, 0]])


def test_weights_decide_the_communities():
    source = nx.complete_graph(20)
    nx.set_edge_attributes(
        source, {e: 50 if sum(e) % 2 == 0 else 1 for e in source.edges}, "weight"
    )
    # It starts from an embedding that ignored the weights, so only training can find them.
    blind = hk.embed_graph(nx.complete_graph(20), dim=4, epochs=0, verbose=0)
    assert {node % 2 for node, _ in blind.nearest(0, 9)} == {0, 1}
    embedding = hk.embed_graph(source, dim=4, start=blind, verbose=0)
    assert {node % 2 for node, _ in embedding.nearest(0, 9)} == {0}


def test_the_largest_component_keeps_its_labels():
    edges = [(0, 1), (2, 3), (3, 4)]
    embedding = hk.embed_graph(edges, largest_component=True, labels=list("vwxyz"), epochs=0)
    assert (embedding.nodes, list(embedding.labels.texts())) == ([2, 3, 4], list("xyz"))


def test_a_hierarchy_is_closed_and_centred_on_its_root(taxonomy):
    assert taxonomy.graph.edge_count == 3 + 2 * 9 + 3 * 27 + 4 * 81
    assert taxonomy.nodes[taxonomy.radius.argmin()] == "n"


def test_a_deep_tree_stays_finite_and_distinct():
    edges = [(f"{kind}{depth + 1}", f"s{depth}") for depth in range(300) for kind in "sl"]
    embedding = hk.embed_graph(edges, 2, "edges", closure=True, verbose=0)
    assert min(ranking[0][1] for ranking in embedding.nearest(embedding.nodes, 1)) > 0


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([], {}, "empty"),
        (nx.empty_graph(3), {}, "empty"),
        ([("a", "b", -1)], {}, r"Row 0.*negative \(-1\)"),
        (nx.Graph([("a", "b", {"weight": np.nan})]), {}, "'a' to 'b' has weight nan"),
        ([(1, "1"), (1, 2)], {}, "differ as text"),
        ([(0, 1)], {"dim": 1}, "`dim`"),
        ([(0, 1)], {"dim": 10**12}, "not enough memory"),
        ([(0, 1)], {"method": "nope"}, "`method`"),
        ([(0, 1), (1, 2), (2, 0)], {"closure": True}, "0 -> 1 -> 2 -> 0"),
        (nx.karate_club_graph(), {"learning_rate": 1e4}, "diverged"),
    ],
)
def test_bad_input_gets_a_clear_error(source, options, message):
    with pytest.raises(ValueError, match=message):
        hk.embed_graph(source, verbose=0, **options)


def test_the_paper_is_reproduced_on_the_karate_club():
    club = nx.karate_club_graph()
    factions = [faction for _, faction in club.nodes(data="club")]
    trained, start = (
        hk.embed_graph(list(club.edges), method="paper", epochs=epochs, verbose=0)
        for epochs in (None, 0)
    )
    # The authors' plot reads .76 with half the nodes labelled.
    assert hk.evaluation.classification(trained.poincare, factions, paper=True)["macro_f1"] > 0.76
    assert hk.evaluation.classification(start.poincare, factions, paper=True)["macro_f1"] < 0.6


def test_the_paper_is_reproduced_on_political_books(shared, referee):
    points = hk.embed_graph(shared.graph("polbooks"), method="paper", verbose=0).poincare
    scores = referee.classification(points, shared.node_labels("polbooks"), paper=True)
    assert scores["macro_f1"] > 0.55


def test_a_subgraph_in_any_order_has_sorted_rows_and_true_labels(karate):
    graph = karate.subgraph(np.random.default_rng(0).permutation(34))
    adjacency = graph.adjacency
    assert all((np.diff(row) > 0).all() for row in np.split(adjacency.indices, adjacency.indptr))
    for (anchors, candidates), labels in hk.data.edge_blocks(graph, 2, 4, visits=9, seed=0):
        is_edge = adjacency.toarray()[anchors.numpy()[:, :, None], candidates.numpy()[:, None]] > 0
        assert not (is_edge & (labels.numpy() == 0)).any()


def test_many_small_embeddings_take_no_more_memory_and_say_nothing(karate, caplog):
    def memory_after(calls):
        for _ in range(calls):
            hk.embed_graph(karate, epochs=1, verbose=0).nearest(0)
        gc.collect()
        return psutil.Process().memory_info().rss

    before = memory_after(4)
    assert memory_after(10) - before < 40e6  # compiling would keep 15 MB a call
    assert not caplog.records


def test_training_improves_on_the_start(shared, referee):
    mammals, scores = shared.graph("mammals"), []
    for epochs in (0, None):
        found = hk.embed_graph(mammals, 2, "edges", epochs=epochs, verbose=0)
        scores.append(referee.reconstruction(found.radius, found.direction, mammals.adjacency))
    assert scores[1]["map"] > max(scores[0]["map"], 0.95)
