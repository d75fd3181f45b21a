import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from scipy.special import expit, rel_entr
from sklearn.manifold._t_sne import _kl_divergence

import hypkeras as hk
from hypkeras import losses
from hypkeras.losses.softplus import softplus as fast_softplus


def softplus(x):
    return np.logaddexp(0, x)


def test_kl_divergence_is_scikit_learns():
    random = np.random.default_rng(0)
    points, joint = random.normal(size=(12, 2)), random.random(66)
    joint /= 2 * joint.sum()
    found = losses.KLDivergence()(squareform(joint), hk.layers.PairKernel()(points))
    assert_allclose(found, _kl_divergence(points.ravel(), joint, 1, 12, 2)[0], rtol=1e-5)


def test_conditional_divergence_normalises_each_row():
    conditional = np.array([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]])
    similarities = hk.layers.PairKernel(np.inf)(np.array([[0.0], [1], [2]]))
    found = losses.KLDivergence(conditional=True)(conditional, similarities)
    assert_allclose(found, 2 * softplus(1 - 4), rtol=1e-5)


def test_ranking_loss_sets_each_edge_against_the_non_edges():
    found = losses.RankingLoss()(np.array([[1, 2, 0, 0, -1]]), np.array([[1.0, 2, 0, 0, 9]]))
    assert_allclose(found, (softplus(np.log(2) - 1) + 2 * softplus(np.log(2) - 2)) / 2, rtol=1e-5)


def test_window_loss_counts_context_within_a_stretch_only():
    logits, loss = np.array([[[9.0, 1, 2, 2], [1, 9, 2, 2]]]), losses.WindowLoss(1, negatives=3)
    assert_allclose(loss(np.array([[0, 0]]), logits), softplus(-1) + 3 * softplus(2), rtol=1e-5)
    assert_allclose(loss(np.array([[0, 1]]), logits), 3 * softplus(2), rtol=1e-5)


def test_sampled_divergence_is_attraction_plus_the_log_normaliser():
    positions = np.array([[0.0], [1], [3], [5]])
    expected = (np.log(2) + np.log(5)) / 2 + np.log((1 / 26 + 1 / 5) / 2)
    assert_allclose(losses.SampledKLDivergence()(positions, positions), expected, rtol=1e-5)


def test_distance_correlation_is_pearsons_in_a_spread_map():
    given, noise = np.random.default_rng(0).random((2, 9, 4))
    expected = 1 - np.corrcoef(given.ravel(), (given + noise).ravel())[0, 1]
    assert_allclose(losses.DistanceCorrelation()(given, 1e4 * (given + noise)), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "arguments", "shapes"),
    [
        ("DistanceCorrelation", {"reduction": "sum"}, [(4, 4), (4, 4)]),
        ("KLDivergence", {"conditional": True}, [(4, 4), (4, 4)]),
        ("RankingLoss", {"reduction": "sum"}, [(4, 4), (4, 4)]),
        ("SampledKLDivergence", {"tail": 0.5, "geometry": "hyperbolic"}, [(4, 4), (4, 4)]),
        ("SampledKLDivergence", {"width": 0.1, "guidance": 2.0}, [(4, 4), (4, 4)]),
        ("SkipGramLoss", {"reduction": "sum"}, [(4, 4), (4, 4)]),
        ("WindowLoss", {"window": 1, "negatives": 7.0}, [(4, 4), (4, 4, 8)]),
    ],
)
def test_a_loss_gives_the_same_value_after_saving(name, arguments, shapes):
    loss = getattr(losses, name)(**arguments)
    copy = keras.saving.deserialize_keras_object(keras.saving.serialize_keras_object(loss))
    y_true, y_pred = 1 - np.eye(4), np.random.default_rng(0).normal(size=shapes[1])
    assert float(copy(y_true, y_pred)) == float(loss(y_true, y_pred))
    assert arguments.items() <= copy.get_config().items()


@pytest.fixture(scope="module")
def rows_and_affinities():
    rows = np.random.default_rng(0).normal(size=(40, 3))
    return rows, hk.affinities.affinities(rows, perplexity=5)


@pytest.mark.parametrize("conditional", [False, True])
@pytest.mark.parametrize("size", [40, 25])
def test_shuffled_rows_are_scored_on_their_own_pairs(rows_and_affinities, conditional, size):
    rows, found = rows_and_affinities
    whole = (found.conditional if conditional else found.joint).toarray()
    batch = np.random.default_rng(1).permutation(40)[:size]
    p = whole[np.ix_(batch, batch)].astype(float)
    q = squareform(1 / (1 + pdist(rows[batch], "sqeuclidean")))
    p, q = (one / one.sum(axis=1 if conditional else None, keepdims=True) for one in (p, q))
    loss = losses.KLDivergence(conditional)(whole[batch], hk.layers.PairKernel()(rows[batch]))
    assert_allclose(loss, rel_entr(p, q).sum(), rtol=1e-4)


def test_shuffled_rows_of_another_origin_are_refused(rows_and_affinities):
    rows, found = rows_and_affinities
    unmarked, similarities = found.joint.toarray() + 0.0, hk.layers.PairKernel()(rows)
    assert losses.KLDivergence()(unmarked, similarities) > 0
    with pytest.raises(ValueError, match="do not say which column is their own"):
        losses.KLDivergence()(unmarked[::-1], similarities)


@pytest.mark.parametrize(("batch_size", "jit_compile"), [(150, False), (64, False), (64, True)])
def test_a_network_learns_a_map_under_keras_s_default_shuffling(batch_size, jit_compile):
    keras.utils.set_random_seed(0)
    # Two columns hold a plane of points, and eight hold noise that a map should ignore.
    rows = np.random.default_rng(0).normal(size=(150, 10))
    joint = hk.affinities.affinities(rows[:, :2], perplexity=10).joint.toarray()
    encoder = keras.layers.Dense(2)
    network = keras.Sequential([encoder, hk.layers.PairKernel()])
    network.compile(keras.optimizers.Adam(0.1), losses.KLDivergence(), jit_compile=jit_compile)
    network.fit(rows, joint, batch_size=batch_size, epochs=40, verbose=0)
    assert hk.evaluation.map_quality(rows[:, :2], encoder(rows).numpy()).recall.mean() > 0.75


def test_softplus_has_the_slope_of_a_sigmoid():
    x = tf.constant([-200.0, -1, 0, 1, 200])
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = fast_softplus(x)
    assert_allclose(y, softplus(x), atol=1e-6)
    assert_allclose(tape.gradient(y, x), expit(x), atol=1e-6)
