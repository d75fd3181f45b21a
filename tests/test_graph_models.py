import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import hypkeras as hk
from hypkeras.graph_embedding.methods import METHODS


def test_any_name_survives_saving(tmp_path):
    names = [0, "1", "two\nlines"]
    hk.models.WalkModel(names).save(tmp_path / "model.keras")
    assert keras.saving.load_model(tmp_path / "model.keras").nodes == names


@pytest.mark.parametrize("method", METHODS)
def test_the_model_of_an_embedding_trains_on_at_its_first_rate(karate, method):
    start, finished = (
        hk.embed_graph(karate, method=method, epochs=epochs, learning_rate=0.25, verbose=0).model
        for epochs in (0, 1)
    )
    assert float(start.optimizer.learning_rate) == float(finished.optimizer.learning_rate) == 0.25


def test_the_rate_falls_and_stock_callbacks_can_change_it(karate, tmp_path):
    def logged_rates(name, *callbacks):
        options = {"learning_rate": 0.4, "log_dir": tmp_path / name, "callbacks": callbacks}
        hk.embed_graph(karate, method="links", epochs=4, verbose=0, **options)
        events = EventAccumulator(str(tmp_path / name), {"tensors": 0}).Reload()
        return [tf.make_ndarray(one.tensor_proto) for one in events.Tensors("learning_rate")]

    falling = 0.4 * (1 - 0.98 * np.arange(4) / 4)
    assert_allclose(logged_rates("plain"), falling, rtol=1e-5)
    scheduler = keras.callbacks.LearningRateScheduler(lambda epoch: 0.1 * (1 + epoch))
    assert_allclose(logged_rates("scheduled", scheduler), [0.1, 0.2, 0.3, 0.4], rtol=1e-5)
    plateau = keras.callbacks.ReduceLROnPlateau("loss", factor=0.5, patience=1, min_delta=1e9)
    assert_allclose(logged_rates("plateau", plateau), falling * [1, 1, 0.5, 0.25], rtol=1e-5)


def test_annealing_scales_the_steps_of_one_fit_only(karate):
    def trained(rate, **options):
        model = hk.models.PolarSkipGram(karate.nodes, seed=0)
        model.compile(hk.optimizers.PolarSGD(rate), jit_compile=False)
        model.fit(hk.data.walk_pairs(karate, seed=0).take(5), verbose=0, **options)
        return model

    annealed, plain = trained(1.0, annealing=lambda step: 0.25), trained(0.25)
    assert_array_equal(annealed.points, plain.points)
    plain.optimizer.learning_rate = 1.0
    for model in (annealed, plain):
        model.train_on_batch(*next(iter(hk.data.walk_pairs(karate, seed=1))))
    assert_array_equal(annealed.points, plain.points)


def test_the_board_logs_all_that_it_promises(karate, tmp_path):
    hk.embed_graph(karate, epochs=2, labels="club", log_dir=tmp_path, verbose=0)
    events = EventAccumulator(str(tmp_path), {"tensors": 0}).Reload()
    assert set(events.Tags()["tensors"]) == {"loss", "learning_rate", "radius", "embedding"}
    assert [event.step for event in events.Tensors("loss")] == [1, 2]
    assert len(events.Tensors("embedding")) >= 2
    assert (tmp_path / "names.tsv").read_text().splitlines()[1] == "0\tMr. Hi"
    assert np.loadtxt(tmp_path / "points.tsv").shape == (34, 3)


def test_an_id_beyond_the_table_is_an_error_even_under_xla(karate):
    model = hk.models.WalkModel(range(10))
    model.compile(jit_compile=True)
    with pytest.raises(hk.callbacks.DivergenceError, match="id beyond"):
        model.fit(hk.data.walks(karate, seed=0), shuffle=False, verbose=0)


def test_training_goes_on_with_batches_of_another_size(karate):
    model = hk.models.WalkModel(karate.nodes, seed=0)
    model.compile()
    for length in (8, 12, 20):
        model.fit(hk.data.walks(karate, length, seed=0), verbose=0)
    assert model.optimizer.iterations == 3
