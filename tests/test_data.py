import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hypkeras as hk


def rows(dataset, pick=lambda batch: batch[0]):
    return np.concatenate([pick(batch) for batch in dataset.as_numpy_iterator()])


def test_walks_follow_arcs_and_start_a_new_stretch_after_a_sink():
    graph = hk.as_graph([(0, 1), (1, 2), (2, 0), (2, 3)], directed=True)
    walks, stretches = next(hk.data.walks(graph, 20, 20, seed=0).as_numpy_iterator())
    goes_on = np.diff(stretches) == 0
    assert graph.adjacency[walks[:, :-1][goes_on], walks[:, 1:][goes_on]].all()
    assert_array_equal(~goes_on, walks[:, :-1] == 3)


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (1e-3, 1)])
def test_steps_have_the_chances_that_node2vec_defines(p, q):
    graph = hk.as_graph([(0, 1, 1), (1, 2, 2), (1, 3, 3), (0, 2, 1)])
    walks = rows(hk.data.walks(graph, 3, 40_000, 4000, p, q, seed=0, starts=[0]))
    third = walks[walks[:, 1] == 1, 2]
    chances = np.array([1 / p, 0, 2, 3 / q])
    assert_allclose(
        np.bincount(third, minlength=4) / len(third), chances / chances.sum(), atol=0.015
    )


def test_walks_are_seeded_and_fresh_each_epoch_unless_fixed(karate):
    dataset = hk.data.walks(karate, seed=0)
    first, second = rows(dataset), rows(dataset)
    assert (first != second).any()
    assert_array_equal(first, rows(hk.data.walks(karate, seed=0)))
    assert_array_equal(second, rows(hk.data.walks(karate, seed=0, first_epoch=1)))
    fixed = hk.data.walks(karate, seed=0, fixed=True)
    assert_array_equal(rows(fixed), rows(fixed))


def test_pairs_repeat_each_epoch_and_never_join_a_node_to_itself(karate):
    dataset = hk.data.walk_pairs(karate, batch_size=1, seed=0)
    first, second = (rows(dataset, lambda b: [(b[0][0][0], b[0][1][0, 0])]) for _ in "12")
    assert sorted(map(tuple, first)) == sorted(map(tuple, second))
    assert (first[:, 0] != first[:, 1]).all()


def test_negatives_follow_frequency_to_the_three_quarters():
    # Every other step in a star is at its hub.
    pairs = hk.data.walk_pairs(hk.as_graph(nx.star_graph(16)), 10, 50, batch_size=500, seed=0)
    negatives = rows(pairs, lambda batch: batch[0][1][:, 1:])
    assert (negatives == 0).mean() == pytest.approx(8 / (8 + 16), abs=0.01)


@pytest.mark.parametrize("ordered", [False, True])
def test_block_labels_are_the_adjacency(ordered):
    graph = hk.as_graph(nx.compose(nx.gnm_random_graph(900, 2000, seed=0), nx.star_graph(800)))
    order, adjacency = np.arange(900) if ordered else None, graph.adjacency.toarray()
    for (anchors, candidates), labels in hk.data.edge_blocks(graph, 8, 32, order=order, seed=0):
        at = np.broadcast_arrays(anchors[:, :, None], candidates[:, None])
        used = labels.numpy() >= 0
        assert_array_equal(labels[used], adjacency[at[0][used], at[1][used]])
        assert not used[at[0] == at[1]].any()
        assert (labels.numpy() > 0).any(axis=2).all()


def test_neighbour_pairs_are_neighbours(blobs):
    found, numbers = hk.affinities.affinities(blobs[0], 5), np.arange(300.0)[:, None]
    pairs = rows(hk.data.neighbour_pairs(numbers, found, seed=0)).astype(int).reshape(-1, 2)
    assert found.conditional[pairs[:, 0], pairs[:, 1]].all()
