import keras
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import hypkeras as hk

MODELS = [
    (hk.models.PolarSkipGram, hk.data.walk_pairs),
    (hk.models.WalkModel, lambda graph, **rest: hk.data.walks(graph, 16, 20, 16, **rest)),
    (hk.models.EdgeModel, lambda graph, **rest: hk.data.edge_blocks(graph, 8, 32, 2, 9, **rest)),
]


@pytest.mark.parametrize(("kind", "data"), MODELS)
def test_stock_callbacks_work_and_training_goes_on_after_loading(kind, data, karate, tmp_path):
    names = [*range(33), "two\nlines"]
    model = kind(names, seed=0)
    model.compile()
    callbacks = [
        keras.callbacks.LearningRateScheduler(lambda epoch: 0.3 / (1 + epoch)),
        keras.callbacks.ModelCheckpoint(tmp_path / "model.keras"),
        keras.callbacks.EarlyStopping(min_delta=100, patience=2),
        keras.callbacks.TensorBoard(tmp_path / "logs"),
    ]
    options = {"validation_data": data(karate, seed=1, fixed=True), "shuffle": False, "verbose": 0}
    history = model.fit(data(karate, seed=0), epochs=9, callbacks=callbacks, **options).history
    assert history["learning_rate"] == pytest.approx([0.3, 0.15, 0.1])
    assert history["val_loss"][-1] < history["val_loss"][0]

    loaded = keras.saving.load_model(tmp_path / "model.keras")
    assert loaded.nodes == names
    for one in (model, loaded):
        one.fit(data(karate, seed=2), shuffle=False, verbose=0)
    assert_array_equal(loaded.points, model.points)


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
    model.compile()
    with pytest.raises(hk.callbacks.DivergenceError, match="id beyond"):
        model.fit(hk.data.walks(karate, seed=0), shuffle=False, verbose=0)


def test_training_goes_on_with_batches_of_another_size(karate):
    model = hk.models.WalkModel(karate.nodes, seed=0)
    model.compile()
    for length in (8, 12):
        model.fit(hk.data.walks(karate, length, seed=0), shuffle=False, verbose=0)
    assert model.optimizer.iterations == 2
