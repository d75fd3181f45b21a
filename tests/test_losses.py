import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import squareform
from sklearn.manifold._t_sne import _kl_divergence

import hypkeras as hk
from hypkeras import losses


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
    "loss",
    [
        losses.DistanceCorrelation(),
        losses.KLDivergence(conditional=True),
        losses.RankingLoss(),
        losses.SampledKLDivergence(0.5, "hyperbolic", 0.1, 2.0),
        losses.SkipGramLoss(),
        losses.WindowLoss(3, 7.0),
    ],
)
def test_loss_keeps_its_configuration(loss):
    copy = keras.saving.deserialize_keras_object(keras.saving.serialize_keras_object(loss))
    assert (type(copy), copy.get_config()) == (type(loss), loss.get_config())
