"""`edges` on networks and trees, and the parts that it is made of."""

import keras
import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import spearmanr

import hypkeras as hk
from benchmarks.networks import deep_tree
from hypkeras import geometry
from hypkeras.neighbours.rivals import find_rivals

pytestmark = pytest.mark.filterwarnings("ignore:The edges look like a hierarchy")
NETWORK = hk.as_graph(nx.powerlaw_cluster_graph(500, 2, 0.7, seed=0))


def embedded(graph, dim, method="edges", **options):
    return hk.embed_graph(graph, dim, method, verbose=0, **options)


def precision(embedding):
    adjacency = embedding.graph.adjacency
    return hk.evaluation.reconstruction(embedding.points, adjacency, embedding.geometry)["map"]


def routing(embedding):
    return hk.evaluation.greedy_routing(embedding.points, embedding.graph.links(), pairs=300)


@pytest.fixture(scope="module")
def plane():
    return embedded(NETWORK, 2)


def test_more_dimensions_are_never_worse_and_curvature_pays(plane):
    maps = [plane, *(embedded(NETWORK, dim) for dim in (3, 4, 10))]
    scores = list(map(precision, maps))
    assert scores == sorted(scores)
    assert scores[-1] > 0.99
    assert scores[2] > precision(embedded(NETWORK, 4, geometry="euclidean")) + 0.03
    assert all(spearmanr(one.radius, NETWORK.degree).statistic < -0.3 for one in maps)


def test_jumps_untangle_the_plane_and_keep_it_routable(plane, monkeypatch):
    monkeypatch.setattr(hk.callbacks.NodeMoves, "on_epoch_end", lambda *_: None)
    assert precision(plane) > precision(embedded(NETWORK, 2)) + 0.1
    assert routing(plane) > 0.9


def test_a_resumed_plane_equals_an_uninterrupted_one(plane, tmp_path):
    def interrupt(epoch, logs):
        if epoch == 4:
            raise KeyboardInterrupt

    callback = keras.callbacks.LambdaCallback(on_epoch_begin=interrupt)
    with pytest.raises(KeyboardInterrupt):
        embedded(NETWORK, 2, checkpoint_dir=tmp_path, callbacks=[callback])
    assert_array_equal(embedded(NETWORK, 2, checkpoint_dir=tmp_path).points, plane.points)


TREES = {
    "deep": deep_tree(),
    "with hubs": nx.barabasi_albert_graph(400, 1, seed=0),
    "a forest": nx.disjoint_union_all(
        [nx.balanced_tree(3, 3), nx.star_graph(50), nx.path_graph(30)]
    ),
    "directed": nx.gn_graph(400, seed=0),
}


@pytest.mark.parametrize("name", TREES)
def test_a_tree_is_exact_in_the_plane(name):
    embedding = embedded(TREES[name], 2, epochs=1)
    assert precision(embedding) > (0.98 if name == "directed" else 0.995)  # its edges are longer
    assert routing(embedding) > 0.98


def test_a_tree_with_a_few_more_edges_is_nearly_exact():
    tree = nx.barabasi_albert_graph(400, 1, seed=0)
    tree.add_edges_from(np.random.default_rng(0).integers(400, size=(8, 2)).tolist())
    assert precision(embedded(tree, 2)) > 0.96
    assert precision(embedded(tree, 10)) > 0.99


def test_walks_put_hubs_inside_which_ranks_neighbours_better_than_flat():
    space = embedded(NETWORK, 16, "walks")
    assert spearmanr(space.radius, NETWORK.degree).statistic < -0.9
    assert precision(space) > precision(embedded(NETWORK, 16, "walks", geometry="euclidean")) + 0.03
    assert spearmanr(embedded(NETWORK, 2, "walks").radius, NETWORK.degree).statistic < 0


@pytest.mark.parametrize("kind", ["hyperbolic", "euclidean"])
def test_the_compiled_loop_gives_tensorflows_gradient(kind):
    start = np.random.default_rng(0).normal(size=(500, 3))

    def stepped(**options):
        model = hk.models.LinkModel(NETWORK.nodes, 3, kind, initializer=start, dtype="float64")
        model.compile(keras.optimizers.SGD(1.0), **options)
        batches = hk.data.node_pairs(NETWORK, model, rivals=3, strangers=3, steps=1, seed=0)
        loss = model.fit(batches, verbose=0).history["loss"][0]
        return loss, model.embedding.table.numpy() - start, model.score.threshold.numpy()

    for fast, stock in zip(stepped(), stepped(metrics=["accuracy"]), strict=True):
        assert_allclose(fast, stock, rtol=1e-3, atol=1e-5)


def test_polar_adam_moves_the_radius_and_the_angle_by_their_own_rates():
    layer = hk.layers.PolarEmbedding(1, initializer=np.array([[9.0, 0]]), dtype="float64")
    gradient = tf.constant([[1e-3, -50.0]], tf.float64)
    hk.optimizers.PolarAdam(0.25, turn=0.4).apply([gradient], [layer.table])
    assert_allclose(
        [layer.points[0, 0], np.tan(geometry.angle(layer.points[0]))], [8.75, 0.1], 1e-6
    )


@pytest.mark.parametrize(("count", "least_recall"), [(500, 1), (9000, 0.8)])
def test_rivals_are_the_nearest_non_neighbours(count, least_recall):
    random = np.random.default_rng(0)
    tangent = random.normal(size=(count, 4)) * 2
    links = sp.random_array((count, count), density=4 / count, format="csr", rng=random)
    links.sort_indices()
    features = geometry.get("hyperbolic").pair_features(tangent).numpy()
    found = find_rivals(features, links, 10, random)[:200]
    points = geometry.from_tangent(tangent).numpy()
    distances = geometry.distance(points[:200, None], points[None]).numpy()
    distances[(links[:200] + sp.eye_array(200, count)).nonzero()] = np.inf
    assert np.isfinite(np.take_along_axis(distances, found, axis=1)).all()
    assert (distances.argsort()[:, :5, None] == found[:, None]).any(axis=2).mean() >= least_recall


def test_an_order_round_the_circle_stays_together_on_the_sphere():
    ring = hk.as_graph(nx.cycle_graph(2048))
    start = hk.initializers.Popularity(ring, angles=np.arange(2048.0)).values(3)
    directions = start / np.linalg.norm(start, axis=1, keepdims=True)
    steps = np.linalg.norm(directions - np.roll(directions, 1, axis=0), axis=1)
    assert (np.median(steps), steps.max()) == pytest.approx((0.08, 0.3), rel=0.3)
    assert_allclose(directions.T @ directions / 2048, np.eye(3) / 3, atol=0.01)
