import keras
import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.decomposition import PCA

import hypkeras as hk
from hypkeras import initializers

GRAPH = hk.as_graph(nx.ring_of_cliques(8, 5))
ROWS = np.random.default_rng(0).normal(size=(40, 4)) * [9, 4, 1, 1]
START = initializers.Communities(GRAPH, seed=0).values(2)
EXAMPLES = {
    "BalancedBias": initializers.BalancedBias(GRAPH, START, sharpness=2, window=3, seed=1),
    "Communities": initializers.Communities(GRAPH, radius=np.arange(40.0), seed=1),
    "ExactTree": initializers.ExactTree(GRAPH),
    "Popularity": initializers.Popularity(GRAPH, seed=1, angles=np.arange(40.0)),
    "Patch": initializers.Patch(seed=1, draw=1),
    "PrincipalComponents": initializers.PrincipalComponents(
        csr_array(ROWS / 50), hk.affinities.Distance("poincare", 2.0), width=0.5, seed=1
    ),
    "SpanningTree": initializers.SpanningTree(GRAPH, seed=1),
    "SpectralLayout": initializers.SpectralLayout(hk.affinities.affinities(ROWS, 5), seed=1),
}


@pytest.mark.parametrize("name", initializers.__all__)
def test_an_initializer_gives_the_same_start_after_saving(name, tmp_path):
    layer = keras.layers.Embedding(40, 3, embeddings_initializer=EXAMPLES[name])
    keras.Sequential([keras.Input((1,)), layer]).save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras").layers[0].embeddings_initializer
    assert_array_equal(loaded((40, 3)), layer.embeddings)


def test_our_tables_do_not_keep_the_data_that_they_started_from():
    table = hk.layers.PolarEmbedding(40, initializer=EXAMPLES["SpanningTree"])
    assert len(str(table.get_config())) < 1000
    with pytest.raises(ValueError, match="table of 40 rows"):
        hk.layers.PolarEmbedding(41, initializer=EXAMPLES["SpanningTree"])


@pytest.mark.parametrize("dim", [2, 8])
def test_communities_point_one_way(dim):
    directions = initializers.Communities(GRAPH, radius=1, seed=0).values(dim)
    cosines = directions @ directions.T - 2 * np.eye(40)
    assert_array_equal(cosines.argmax(axis=1) // 5, np.arange(40) // 5)


def test_a_map_starts_as_a_small_copy_of_the_principal_components():
    start = initializers.PrincipalComponents(ROWS, seed=0).values(2)
    correlations = np.corrcoef(start.T, PCA(2).fit_transform(ROWS).T).diagonal(2)
    assert_allclose(abs(correlations), 1, atol=1e-2)
    assert start.std() < 0.02


def test_a_graph_model_built_by_hand_reaches_what_embed_graph_does():
    graph = hk.as_graph(nx.powerlaw_cluster_graph(1500, 2, 0.8, seed=0))

    def score(points):
        return hk.evaluation.reconstruction(points, graph.adjacency, sample=300)["map"]

    def by_hand(**start):
        model = hk.models.LinkModel(graph.nodes, dim=4, seed=0, sharpness=3, threshold=6, **start)
        model.compile()
        annealing = keras.optimizers.schedules.PolynomialDecay(1.0, 240, 0.02)
        model.fit(
            hk.data.node_pairs(graph, model, seed=0), epochs=24, annealing=annealing, verbose=0
        )
        return score(model.points)

    one_call = score(hk.embed_graph(graph, dim=4, method="edges", verbose=0).points)
    assert by_hand(initializer=initializers.Popularity(graph, seed=0)) > one_call - 0.02 > by_hand()


def test_a_walk_model_built_by_hand_reaches_what_embed_graph_does():
    graph = hk.as_graph(nx.powerlaw_cluster_graph(1500, 2, 0.8, seed=0))

    def score(points):
        return hk.evaluation.reconstruction(points, graph.adjacency, sample=300)["map"]

    start = initializers.Communities(graph, radius=0.6, seed=0).values(8)
    bias = initializers.BalancedBias(graph, start, sharpness=8, window=8, negatives=2, seed=0)
    starts = {"initializer": 10 * start, "bias_initializer": 10 * bias.values(1)}
    model = hk.models.WalkModel(graph.nodes, dim=8, sharpness=8, zoom=10, **starts)
    model.compile(
        hk.optimizers.RiemannianAdagrad(4.8, curvature=0.01),
        hk.losses.WindowLoss(window=8, negatives=2),
    )
    walks = hk.data.walks(graph, length=32, walks_per_node=1.3, batch_size=32, seed=0)
    plateau = hk.callbacks.AnnealOnPlateau(epochs=30, steps_per_epoch=len(walks))
    model.fit(walks, epochs=30, annealing=plateau, callbacks=[plateau], verbose=0)
    as_trained = score(model.points)
    model.put_hubs_inside(graph.degree)
    one_call = score(hk.embed_graph(graph, dim=8, method="walks", verbose=0).points)
    assert score(model.points) > one_call - 0.02 > as_trained


def test_a_map_built_by_hand_reaches_what_tsne_does(digits):
    rows = digits[0][:600]
    model = hk.models.TSNEModel(
        len(rows),
        exaggeration=hk.optimizers.Phases(steps=[40, 80], values=[12, 1]),
        initializer=initializers.PrincipalComponents(rows, seed=0),
    )
    model.compile()
    steps = hk.data.map_steps(hk.affinities.affinities(rows))
    model.fit(steps, epochs=10, verbose=0)
    tsne = hk.TSNE(random_state=0).fit(rows)
    assert model.evaluate(steps.take(1), verbose=0) < 1.03 * tsne.kl_divergence_
