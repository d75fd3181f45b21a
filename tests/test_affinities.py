import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, squareform
from scipy.stats import entropy
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

import hypkeras as hk
from hypkeras import geometry
from hypkeras.affinities import Distance, affinities, find_neighbours
from hypkeras.affinities.symmetry import plus_transpose
from hypkeras.basics.keras_workarounds import viewed

DATA = np.random.default_rng(0).normal(size=(200, 6))


def joint(*arguments, **options):
    return affinities(*arguments, **options).joint.toarray()


@pytest.mark.parametrize(
    ("metric", "name"),
    [("euclidean",) * 2, ("cosine",) * 2, ("manhattan", "cityblock"), ("chebyshev",) * 2],
)
def test_probabilities_are_scikit_learns(metric, name):
    expected = squareform(_joint_probabilities(cdist(DATA, DATA, name) ** 2, 20, 0))
    assert_allclose(joint(DATA, 20, metric, neighbours=199), expected, atol=1e-6)


@pytest.mark.parametrize(
    "data",
    [
        DATA * 1e-8,
        DATA * 1e8,
        (DATA * 1e30).astype("f4"),
        (DATA * 30 + 128).astype(np.uint8),
        (DATA + 1e4).astype("f4"),
        np.hstack([DATA, np.full((200, 3), 7)]),
        np.vstack([DATA, [1e9] * 6]),
    ],
)
def test_the_perplexity_is_reached_among_the_true_neighbours(data):
    conditional = affinities(data, 10).conditional.toarray()[:200]
    assert_allclose(np.exp(entropy(conditional, axis=1)), 10, rtol=1e-3)
    distances = cdist(data[:200], data) + 1e300 * np.eye(200, len(data))
    assert_allclose(distances[range(200), conditional.argmax(1)], distances.min(1), rtol=1e-4)


def test_every_form_of_the_same_distances_gives_the_same_affinities():
    expected, wide = joint(DATA, 10), sp.hstack([sp.csr_array(DATA), sp.csr_array((200, 5000))])
    for data in (sp.csr_array(DATA), wide):
        assert_allclose(joint(data, 10), expected, atol=1e-6)
    for distances in (cdist(DATA, DATA), kneighbors_graph(DATA, 30, mode="distance")):
        assert_allclose(joint(distances, 10, "precomputed"), expected, atol=1e-6)


def test_several_perplexities_are_averaged():
    each = [joint(DATA, one, neighbours=60) for one in (5, 20)]
    assert_allclose(joint(DATA, [5, 20]), np.mean(each, axis=0), atol=1e-8)


@pytest.mark.parametrize("curvature", [1, 4])
def test_the_poincare_metric_is_hyperbolic_distance(curvature):
    points = geometry.from_tangent(2 * DATA).numpy()
    ball = geometry.to_poincare(points).numpy() / np.sqrt(curvature)
    expected = joint(geometry.distance(points[:, None], points[None]), 10, "precomputed")
    assert_allclose(joint(ball, 10, Distance("poincare", curvature)), expected, atol=1e-6)


def test_a_point_among_copies_is_not_its_own_neighbour():
    conditional = affinities(np.repeat(DATA[:3], 100, axis=0), 5).conditional
    assert not conditional.diagonal().any()
    assert_allclose(conditional[:100, :100].sum(axis=1), 1, rtol=1e-5)


def test_the_approximate_search_finds_nearly_all_true_neighbours():
    random = np.random.default_rng(0)
    data = (random.normal(size=(15_000, 8)) @ random.normal(size=(8, 30))).astype("f4")
    found = find_neighbours(data, 30, Distance())
    true = NearestNeighbors(n_neighbors=31).fit(data).kneighbors(data[found.order[::30]])[1]
    assert (found.order[found.rows[::30], None] == true[:, None, 1:]).any(axis=2).mean() > 0.97


@pytest.mark.parametrize("density", [0, 0.02, 0.5, 1])
def test_the_transpose_is_added_as_scipy_adds_it(density):
    matrix = sp.random_array((60, 60), density=density, format="csr", dtype="f4", rng=0)
    found, expected = plus_transpose(matrix), matrix + matrix.T
    for part in ("indptr", "indices", "data"):
        assert np.array_equal(getattr(found, part), getattr(expected, part))


def test_batches_hold_no_copy_of_the_affinities(blobs):
    found = hk.affinities.affinities(blobs[0])
    _, batch = next(iter(hk.data.map_steps(found)))
    assert np.shares_memory(*viewed(batch["values"]), found.packed_joint.data)
    assert np.shares_memory(*viewed(batch["columns"]), found.packed_joint.indices)


@pytest.mark.parametrize("radius", [3, 12, 25])
def test_hyperbolic_neighbours_are_right_however_far_out(radius):
    random = np.random.default_rng(0)
    angles = 1 + 3 * np.exp(-radius) * random.normal(size=200)
    rows = (radius + random.normal(size=(200, 1))) * np.c_[np.cos(angles), np.sin(angles)]
    points = hk.geometry.from_tangent(rows)
    expected = np.sort(hk.geometry.distance(points[:, None], points[None]))[:, 1:6]
    found = hk.affinities.find_neighbours(rows, 5, hk.affinities.Distance("tangent"))
    assert np.allclose(np.sort(found.distances), expected, rtol=1e-3, atol=1e-3)
