"""The compiled loop of `WalkModel`, when its training stops, and how workers merge their moves."""

from types import SimpleNamespace

import keras
import networkx as nx
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal

import hypkeras as hk


@pytest.mark.parametrize("geometry", ["hyperbolic", "euclidean"])
@pytest.mark.parametrize("batch_size", [5, 70])
def test_the_loop_gives_tensorflows_gradient(geometry, batch_size):
    with_sinks = hk.as_graph(nx.gnm_random_graph(40, 70, seed=0, directed=True))
    start = keras.initializers.RandomNormal(stddev=1.0, seed=0)
    model = hk.models.WalkModel(
        with_sinks.nodes, 5, geometry, zoom=2, initializer=start, bias_initializer=start
    )
    model.compile(loss=hk.losses.WindowLoss(window=3, negatives=2))
    walks, stretches = next(iter(hk.data.walks(with_sinks, 8, batch_size=batch_size, seed=0)))
    assert stretches.numpy().any()
    assert model.uses_loop((walks, stretches))

    with tf.GradientTape() as tape:
        expected_loss = model.loss(stretches, model(walks))
    expected = tape.gradient(expected_loss, model.weights)
    loss, gradients = model.loop_gradients((walks, stretches))
    assert float(loss) == pytest.approx(float(expected_loss), rel=1e-4)
    for found, wanted in zip(gradients, expected, strict=True):
        assert_allclose(tf.convert_to_tensor(found), tf.convert_to_tensor(wanted), atol=1e-5)


def test_a_subclass_trains_on_its_own_scores(karate):
    class Constant(hk.models.WalkModel):
        def call(self, walks):
            return 0 * super().call(walks)

    model = Constant(karate.nodes, seed=0)
    model.compile()
    before = model.points
    model.fit(hk.data.walks(karate, seed=0), verbose=0)
    assert_allclose(model.points, before, atol=1e-6)


def test_the_rate_is_held_until_the_plateau_and_then_falls():
    plateau = hk.callbacks.AnnealOnPlateau(epochs=30, steps_per_epoch=10, least_gain=0.1)
    for loss in (8.0, 4.0, 3.5, 3.4, 3.3):
        plateau.record(loss)
    assert (plateau.epochs, float(plateau(199))) == (30, 1)
    plateau.record(3.2)  # within a tenth of the third epoch's
    assert plateau.epochs == 9
    assert_allclose([plateau(step) for step in (60, 75, 90)], [1, 0.5, 0.02], atol=1e-6)


def test_training_lasts_as_long_as_it_helps():
    def epochs(graph, **options):
        return len(hk.embed_graph(graph, 8, "walks", verbose=0, **options).history)

    without_structure = nx.gnm_random_graph(1200, 30_000, seed=0)
    assert epochs(without_structure) == 3
    assert epochs(without_structure, epochs=5) == 5
    assert epochs(nx.random_labeled_tree(1200, seed=0)) > 6


def test_a_run_that_is_resumed_while_it_anneals_ends_alike(karate, tmp_path):
    whole = hk.embed_graph(karate, 4, verbose=0)
    assert len(whole.history) < 30

    def interrupt(epoch, logs):
        if epoch == len(whole.history) - 1:
            raise KeyboardInterrupt

    options = {"checkpoint_dir": tmp_path, "verbose": 0}
    stop = keras.callbacks.LambdaCallback(on_epoch_begin=interrupt)
    with pytest.raises(KeyboardInterrupt):
        hk.embed_graph(karate, 4, callbacks=[stop], **options)
    for _ in range(2):  # the second time, nothing may be left to do
        assert_array_equal(hk.embed_graph(karate, 4, **options).points, whole.points)


def test_moves_add_up_at_right_angles_and_average_where_they_agree():
    own = np.float32([[1, 0], [1, 0], [0, 0], [0, 0]])
    other = np.float32([[0, 2], [1, 0], [0, 3], [0, 0]])
    others_parts = iter([other, (other**2).sum(axis=1, keepdims=True)])
    strategy = SimpleNamespace(
        reduce=lambda how, part, axis: part + next(others_parts) if how == "SUM" else part
    )
    model = keras.Sequential([keras.Input([1]), keras.layers.Embedding(4, 2, "ones")])
    exchange = hk.callbacks.ExchangeWeights(strategy)
    exchange.set_model(model)
    exchange.on_train_begin()
    model.weights[0].assign_add(own)
    exchange.on_epoch_end(0, {"loss": 1.0})
    assert_allclose(model.weights[0].numpy() - 1, [[1, 2], [1, 0], [0, 3], [0, 0]])
