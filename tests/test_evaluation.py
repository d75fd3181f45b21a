import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness

import hypkeras as hk
from hypkeras import evaluation, geometry
from hypkeras.basics.labels import as_labels


def on_a_line(*places):
    return geometry.from_tangent(np.column_stack([places, np.zeros(len(places))])).numpy()


def test_a_path_laid_along_a_geodesic_is_perfect():
    links, points = hk.as_graph(nx.path_graph(5)).links(), on_a_line(-4, -2, 0, 2, 4)
    assert evaluation.reconstruction(points, links) == {"mean_rank": 1, "map": 1}
    assert evaluation.distortion(points, links) == pytest.approx(0, abs=1e-9)
    assert evaluation.greedy_routing(points, links, pairs=50) == 1
    assert evaluation.greedy_routing(points[[0, 3, 2, 1, 4]], links, pairs=50) < 1


def test_reconstruction_counts_intruders():
    adjacency = hk.as_graph([(0, 1), (0, 3), (2, 2)], directed=True).adjacency
    scores = evaluation.reconstruction(on_a_line(0, 1, 2, 3), adjacency)
    assert scores == pytest.approx({"mean_rank": 1.5, "map": (1 + 2 / 3) / 2})


def test_scores_agree_with_the_referee(referee, club):
    adjacency = club.graph.adjacency
    expected = referee.reconstruction(club.radius, club.direction, adjacency)
    assert evaluation.reconstruction(club.points, adjacency) == pytest.approx(expected)
    expected = referee.greedy_routing(club.radius, club.direction, adjacency)
    assert evaluation.greedy_routing(club.points, adjacency) == pytest.approx(expected, abs=0.04)
    labels = np.column_stack([club.tangent > 0, club.radius > 0.5, np.arange(34) % 3 == 0])
    labels[~labels.any(axis=1), 0] = True
    found = evaluation.classification(club.tangent, labels)
    for name, value in referee.classification(club.tangent, labels).items():
        assert found[name] == pytest.approx(value)


def test_link_scores_agree_with_the_referee(referee):
    graph = hk.as_graph(nx.to_scipy_sparse_array(nx.powerlaw_cluster_graph(403, 3, 0.7, seed=0)))
    training, held = referee.hold_out(graph.adjacency)
    own_training, edges = evaluation.split_edges(graph)
    assert (own_training.adjacency != training).nnz == 0

    found = hk.embed_graph(training, 8, "links", epochs=0, verbose=0)
    others = evaluation.non_edges(graph, edges)
    expected = referee.link_auc(found.radius, found.direction, edges, others)
    assert evaluation.link_auc(found.points, edges, others) == pytest.approx(expected)

    suggestions = [[node for node, _ in one] for one in found.missing_links(found.nodes)]
    expected = referee.link_ranking(found.missing_links(k=100), suggestions, held)
    whole = hk.embed_graph(graph, 8, "links", epochs=0, verbose=0)
    scores = hk.evaluate(whole, tasks=["links"])["hyperbolic"]
    assert scores[list(expected)].to_dict() == pytest.approx(expected)
    for name, value in referee.adamic_adar(training, held).items():  # which breaks ties at random
        assert scores[f"adamic_adar_{name}"] == pytest.approx(value, rel=0.15)


def test_map_and_parent_scores_agree_with_the_referee(referee, blobs, flat_map, two_parents):
    scores = evaluation.tsne_scores(hk.affinities.affinities(blobs[0]), flat_map.embedding_)
    expected = referee.MapReferee(blobs[0]).score(flat_map.embedding_)
    assert list(scores.values()) == pytest.approx(list(expected.values()), abs=1e-3)

    edges = np.array(two_parents)
    kept, leaves = evaluation.split_leaves(edges)
    assert [kept.tolist(), leaves.tolist()] == [x.tolist() for x in referee.hold_out_leaves(edges)]
    random = np.random.default_rng(0)
    guesses = [random.permutation(np.unique(edges[:, 1]))[:20].tolist() for _ in leaves]
    expected = referee.parent_ranking(leaves, guesses, edges)
    assert evaluation.parent_ranking(leaves, guesses, edges) == expected


def test_parents_are_scored_by_their_rank():
    edges = [("a", "x"), ("b", "x"), ("b", "y"), ("c", "z"), ("d", "z"), ("x", "z")]
    guesses = ["xy", "zy", "0123456789z", ""]
    assert evaluation.parent_ranking("abcd", guesses, edges) == {"accuracy": 0.25, "top_10": 0.5}
    kept, held = evaluation.split_leaves(edges, share=1)
    assert (kept.tolist(), sorted(held)) == ([["x", "z"]], list("abcd"))


def test_the_divergence_of_any_map_is_the_exact_loss(blobs):
    found, points = hk.affinities.affinities(blobs[0]), blobs[0][:, :3]
    exact = hk.losses.KLDivergence()(found.joint.toarray(), hk.layers.PairKernel()(points))
    recall = evaluation.map_quality(blobs[0], points).overall["recall"]
    assert evaluation.tsne_scores(found, points) == pytest.approx(
        {"kl_divergence": float(exact), "recall": recall}, abs=1e-3
    )


def test_held_out_edges_are_gone_both_ways_and_non_edges_are_none(karate):
    graph = hk.as_graph(karate, directed=True)
    training, held = evaluation.split_edges(graph)
    assert not training.links()[held[:, 0], held[:, 1]].any()
    assert training.edge_count == graph.edge_count - 2 * len(held)
    others = evaluation.non_edges(graph, held, matched=True)
    assert set(others.ravel()) <= set(held.ravel())
    assert not graph.adjacency[others[:, 0], others[:, 1]].any()


def test_held_out_ancestors_are_never_parents(taxonomy):
    _, held = evaluation.split_ancestors(taxonomy.graph)
    assert min(len(taxonomy.nodes[a]) - len(taxonomy.nodes[b]) for a, b in held) == 2


def test_the_report_sets_the_flat_baseline_beside_a_hierarchy(two_parents):
    def report(epochs, **options):
        embedding = hk.embed_graph(two_parents, 5, "edges", closure=True, epochs=epochs, verbose=0)
        return hk.evaluate(embedding, tasks=["reconstruction", "links"], **options)

    table = report(None, baseline=True)
    start = table["start"]
    for measure in ("map", "ancestor_map"):
        assert table.loc[measure, "hyperbolic"] > 0.985 > start[measure]
        assert table.loc[measure, "euclidean"] < 0.9


def test_a_map_is_scored_like_an_embedding(disk_map, parametric, blobs):
    rows, classes = blobs
    table = hk.evaluate(disk_map, labels=classes, baseline=True)
    quality = evaluation.map_quality(rows, disk_map.embedding_, geometry="hyperbolic")
    assert table["hyperbolic"]["recall"] == quality.overall["recall"]
    assert (table.loc["macro_f1"] > 0.95).all()
    assert list(table) == ["hyperbolic", "euclidean"]

    joint = hk.affinities.affinities(rows).joint.toarray()
    exact = hk.losses.KLDivergence()(joint, hk.layers.PairKernel()(parametric.embedding_))
    recall = evaluation.map_quality(rows, parametric.embedding_).overall["recall"]
    assert hk.evaluate(parametric)["euclidean"].to_dict() == pytest.approx(
        {"kl_divergence": float(exact), "recall": recall}, abs=0.03
    )
    assert hk.evaluate(parametric, data=rows).loc["trustworthiness", "euclidean"] > 0.9


def test_a_hundred_numbered_classes_are_classes_and_ages_are_amounts():
    classes = np.arange(600) % 100
    assert evaluation.classification(np.eye(100)[classes], classes, repeats=1)["micro_f1"] > 0.9
    assert not as_labels(classes, 600).continuous
    assert as_labels(classes + 18, 600).continuous


def test_links_of_a_random_graph_cannot_be_predicted():
    embedding = hk.embed_graph(nx.gnm_random_graph(400, 2000, seed=0), 16, "edges", verbose=0)
    scores = hk.evaluate(embedding, tasks=["reconstruction", "links"])["hyperbolic"]
    assert scores["map"] > 0.9
    assert scores["hits_at_100"] < 5
    assert scores["link_auc_matched"] < 0.6


def test_map_quality_agrees_with_scikit_learn_and_scipy(blobs, flat_map):
    data, points = blobs[0], flat_map.embedding_
    quality = evaluation.map_quality(data, points)
    expected = trustworthiness(data, points, n_neighbors=10)
    assert quality.overall["trustworthiness"] == pytest.approx(expected, abs=1e-4)
    a, b = (cdist(space[:1], space)[0] for space in (data, points))
    assert quality.correlation[0] == pytest.approx(spearmanr(a, b).statistic, abs=1e-4)
    assert quality.recall[0] == len(set(a.argsort()[1:11]) & set(b.argsort()[1:11])) / 10
