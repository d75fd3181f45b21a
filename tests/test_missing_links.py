"""Missing links and communities."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

import hypkeras as hk
from hypkeras.graph_embedding import network_questions


def embedded(graph, dim=8, method="links", **options):
    return hk.embed_graph(graph, dim, method, verbose=0, **options)


@pytest.fixture(scope="module")
def network():
    whole = nx.random_geometric_graph(600, 0.07, seed=0)
    whole.add_nodes_from(["lone", "alone"])
    return hk.as_graph(whole)


@pytest.fixture(scope="module")
def split(network):
    training, held = hk.evaluation.split_edges(network)
    pairs = {frozenset(network.nodes[row] for row in pair) for pair in held}
    return embedded(training), pairs


def test_the_top_of_the_list_is_true_about_as_often_as_it_says(network, split):
    whole = embedded(network)
    whole.missing_links()
    # What the whole graph has learned must hold for another hidden tenth than its own.
    embedding, held = replace(split[0], link_weights=whole.link_weights), split[1]
    pairs = embedding.missing_links(k=200)
    chances = [chance for *_, chance in pairs]
    assert chances == sorted(chances, reverse=True)
    assert len({frozenset(pair[:2]) for pair in pairs}) == 200
    hits = sum(frozenset(pair[:2]) in held for pair in pairs)
    assert hits > 100
    assert sum(chances) == pytest.approx(hits, rel=0.25)


def test_suggestions_are_new_links_to_nodes_that_have_some(split):
    embedding, _ = split
    graph = embedding.to_networkx()
    rankings = embedding.missing_links(embedding.nodes, k=30)
    for node, ranking in zip(embedding.nodes, rankings, strict=True):
        names = {name for name, _ in ranking}
        assert len(names) == 30
        assert not names & {node, "lone", "alone", *graph[node]}
    assert embedding.missing_links(5, k=30) == rankings[5]


def test_among_limits_both_kinds_of_answer(split):
    embedding, _ = split
    among = [5, *range(100, 140)]
    everyone = embedding.nearest(5, k=1000)
    assert embedding.nearest(5, 4, among) == [one for one in everyone if one[0] in among][:4]
    unlinked = set(among) - {5, *embedding.to_networkx()[5]}
    assert {name for name, _ in embedding.missing_links(5, 99, among)} == unlinked
    assert {name for pair in embedding.missing_links(among=among) for name in pair[:2]} <= {*among}
    with pytest.raises(KeyError, match="no node 'nobody'"):
        embedding.nearest(5, among=["nobody"])


def test_a_run_keeps_its_calibration(split, tmp_path, monkeypatch):
    embedding, _ = split
    embedding.save(tmp_path / "run")
    monkeypatch.delattr(network_questions, "calibrated_weights")
    assert hk.load(tmp_path / "run").missing_links() == embedding.missing_links()


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_bipartite_graphs_suggestions_come_from_the_other_side(is_marked):
    graph = nx.davis_southern_women_graph()
    women = set(graph.graph["top"])
    embedding = embedded(graph if is_marked else list(graph.edges), 2, "walks", epochs=1)
    pairs = [(a, b) for a, b, _ in embedding.missing_links(k=1000)]
    assert len(pairs) == 18 * 14 - graph.number_of_edges()
    assert all((a in women) != (b in women) for a, b in pairs)


def test_arcs_are_suggested_the_way_that_they_run():
    # Papers cite their near neighbours, but only the older ones.
    near = nx.random_geometric_graph(400, 0.1, seed=0)
    citations = nx.DiGraph((max(pair), min(pair)) for pair in near.edges)
    pairs = embedded(citations).missing_links(k=50)
    assert np.mean([a > b for a, b, _ in pairs]) > 0.85


@pytest.mark.parametrize("edges", [[(0, 1)], [(0, 1), (1, 2)], list(nx.complete_graph(8).edges)])
def test_a_tiny_or_complete_graph_has_just_the_links_that_it_lacks(edges):
    embedding = embedded(edges, 2, epochs=1)
    assert [pair[:2] for pair in embedding.missing_links()] == list(nx.non_edges(nx.Graph(edges)))
    assert set(embedding.communities()) == {0}


def test_evaluate_shows_the_top_of_the_list_beside_adamic_adar(network):
    table = hk.evaluate(embedded(network), tasks=["links"], baseline=True)
    assert list(table) == ["hyperbolic", "euclidean", "start"]
    scores = table["hyperbolic"]
    assert scores["recall_at_10"] >= scores["adamic_adar_recall_at_10"]

    training, held = hk.evaluation.split_edges(network)
    index = sorted(nx.adamic_adar_index(nx.Graph(training.adjacency)), key=lambda one: -one[2])
    hits = len({one[:2] for one in index[:100]} & set(map(tuple, held.tolist())))
    assert scores["adamic_adar_hits_at_100"] == pytest.approx(hits, abs=1)


def test_communities_are_found_past_modularitys_limit_and_colour_the_picture():
    graph = nx.ring_of_cliques(30, 5)
    graph.add_node("lone")
    embedding = embedded(graph, 2, "walks", epochs=1)
    found = embedding.communities()
    assert found["lone"] == -1
    assert normalized_mutual_info_score(np.arange(150) // 5, found.drop("lone")) == 1
    assert embedding.scene().labels.texts()[7] == f"community {found[7]}"


def test_communities_that_overlap_in_the_embedding_are_joined(shared):
    cora = shared.graph("cora")
    classes = shared.node_labels("cora").argmax(axis=1)
    theirs = np.empty(len(classes))
    for number, part in enumerate(
        nx.community.louvain_communities(nx.Graph(cora.adjacency), seed=0)
    ):
        theirs[list(part)] = number
    ours = embedded(cora, 16).communities()
    scores = [normalized_mutual_info_score(classes, one) for one in (ours, theirs)]
    assert scores[0] > scores[1] + 0.01
