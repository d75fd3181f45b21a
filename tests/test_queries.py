import copy
import pickle
from dataclasses import replace

import keras
import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hypkeras as hk
from hypkeras import geometry
from hypkeras.neighbours.point_search import PointSearch


def all_distances(points, kind="hyperbolic"):
    distances = geometry.distance(points[:, None], points[None], kind).numpy()
    np.fill_diagonal(distances, np.inf)
    return distances


@pytest.mark.parametrize("kind", ["hyperbolic", "euclidean"])
@pytest.mark.parametrize(("radius", "spread"), [(0, 1), (28, 1e-11)])
def test_search_is_exact_even_where_a_matrix_product_is_not(kind, radius, spread):
    tangent = np.random.default_rng(0).normal(size=(1500, 2)) * [1, spread] + [radius, 0]
    points = geometry.from_tangent(tangent).numpy()
    _, distances = PointSearch(points, geometry.get(kind)).nearest(np.arange(100), 5)
    assert_allclose(distances, np.sort(all_distances(points, kind)[:100])[:, :5], rtol=1e-9)


def test_nearest_takes_one_name_or_many(club):
    expected = all_distances(club.points).argsort()[:, :3].tolist()
    assert [[node for node, _ in one] for one in club.nearest(club.nodes, 3)] == expected
    (node, distance), *rest = club.nearest(0, k=1000)
    assert (len(rest), distance) == (32, pytest.approx(club.distance(0, node)))


def test_an_unknown_name_gets_suggestions(taxonomy):
    with pytest.raises(KeyError, match=r"no node 'nabcaa'\. Did you mean .*'nabca'"):
        taxonomy.nearest("nabcaa")


def test_training_finds_the_second_parents_that_the_start_cannot_know(two_parents):
    truth = nx.DiGraph(two_parents)
    leaves = [node for node in truth if truth.in_degree(node) == 0]

    inner = [node for node in truth if node not in leaves]

    def share_of_true_ancestors(epochs):
        embedding = hk.embed_graph(two_parents, 10, "edges", closure=True, epochs=epochs, verbose=0)
        wanted = [nx.descendants(truth, leaf) for leaf in leaves]
        answers = zip(wanted, embedding.nearest(leaves, among=inner), strict=True)
        return np.mean([name in true for true, found in answers for name, _ in found[: len(true)]])

    assert share_of_true_ancestors(None) > 0.95 > share_of_true_ancestors(0)


def test_the_root_has_no_ancestors(taxonomy):
    assert taxonomy.ancestors("n") == []


def test_index_vectors_rank_by_distance(club):
    queries, items = club.index_vectors()
    assert list(np.argsort(-items @ queries[5])[1:6]) == [node for node, _ in club.nearest(5, 5)]


def test_alignment_undoes_an_isometry(club):
    model = club.model.for_nodes(club.nodes)
    shifted = geometry.to_tangent(geometry.recentre(club.points, club.points[3])).numpy()
    model.embedding.table.assign(shifted @ [[0.6, 0.8], [0.8, -0.6]])
    aligned = replace(club, model=model).aligned_to(club)
    assert geometry.distance(aligned.points, club.points).numpy().max() < 1e-3


def test_coordinates_reach_pandas_networkx_and_gephi(club, tmp_path):
    assert_allclose(club.to_frame()[["x", "y"]], club.poincare, rtol=1e-14)
    assert club.to_networkx().nodes[33]["radius"] == club.radius[33]
    club.to_gexf(tmp_path / "club.gexf")
    read = nx.read_gexf(tmp_path / "club.gexf")
    assert nx.is_isomorphic(read, nx.karate_club_graph())
    place = read.nodes["33"]["viz"]["position"]
    assert np.arctan2(place["y"], place["x"]) == pytest.approx(geometry.angle(club.points[33]))
    with pytest.raises(FileExistsError):
        club.to_gexf(tmp_path / "club.gexf")


def test_new_nodes_join_their_neighbours_and_old_ones_stay(club):
    grown = club.add_nodes([("new", 4), ("new", 10), ("newer", "new")])
    assert grown.nodes == [*club.nodes, "new", "newer"]
    assert_array_equal(grown.points[:34], club.points)
    assert grown.distance("newer", 4) < grown.distance("newer", 33) / 2


def test_a_new_leaf_finds_its_ancestors(taxonomy):
    grown = taxonomy.add_nodes([("leaf", "nabc")])
    assert {node for node, _ in grown.nearest("leaf", 4)} == {"nabc", "nab", "na", "n"}


def test_new_nodes_without_a_path_are_named(club):
    with pytest.raises(ValueError, match=r"no path.*'x', 'y'"):
        club.add_nodes([("new", 0), ("x", "y")])


@pytest.mark.parametrize("part", ["model", "embedding", "weight"])
def test_a_frozen_model_grows_and_starts_others_like_any_other(club, part):
    frozen = copy.deepcopy(club)
    model = frozen.model
    parts = {"model": model, "embedding": model.embedding, "weight": model.embedding.table}
    parts[part].trainable = False
    edges = [("new", 4), ("new", 10)]
    assert_array_equal(frozen.add_nodes(edges).points, club.add_nodes(edges).points)
    started = hk.embed_graph(club.graph, start=frozen, epochs=0, verbose=0)
    assert_array_equal(started.points, club.points)
    assert len(started.model.trainable_weights) == 2


def test_answers_follow_the_weights_however_they_change(club):
    embedding = copy.deepcopy(club)
    (nearest, distance), *_ = embedding.nearest(0)
    embedding.points[:] = 0  # a copy, which must not spoil the next answer
    assert embedding.nearest(0)[0] == (nearest, distance)
    tangent, bias = embedding.model.get_weights()
    tangent[33] = tangent[0]
    embedding.model.set_weights([tangent, bias])
    assert embedding.nearest(0)[0] == (33, 0)

    other = keras.Sequential([embedding.model.embedding, keras.layers.Dense(1)])
    other.compile("sgd", "mse")
    other.fit(np.arange(34), np.arange(34), verbose=0)
    assert embedding.nearest(0, 1)[0][1] == pytest.approx(
        all_distances(embedding.model.points)[0].min()
    )
    assert_array_equal(embedding.radius, embedding.model.points[:, 0])
    assert embedding.distance(0, 33) > 0


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_an_embedding_is_copied_after_it_has_answered(taxonomy, duplicate):
    answer = taxonomy.nearest("nab")
    assert duplicate(taxonomy).nearest("nab") == answer


def test_training_goes_on_from_an_earlier_graph(club):
    changed = nx.karate_club_graph()
    changed.remove_node(11)
    changed.add_edge("new", 0)
    later = hk.embed_graph(changed, start=club, epochs=1, learning_rate=1e-3, verbose=0)
    assert 0 < geometry.distance(later.points[:11], club.points[:11]).numpy().max() < 0.1
