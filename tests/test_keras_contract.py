"""Every model, through everything that a Keras user does with one, with the answers checked."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass

import keras
import networkx as nx
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal

import hypkeras as hk

GRAPH = hk.as_graph(nx.karate_club_graph())
ROWS = np.random.default_rng(0).normal(size=(60, 5)).astype("f4")
AFFINITIES = hk.affinities.affinities(ROWS, perplexity=10)
STEPS = 6


@dataclass
class Case:
    build: Callable[[], keras.Model]
    batches: tf.data.Dataset
    # The loss of one batch, worked out from a plain call.
    loss: Callable = lambda model, x, y: model.loss(y, model(x))
    prediction: Callable = lambda model, x: model(x)

    def model(self, **options):
        model = self.build()
        model.compile(**{"jit_compile": False, **options})
        return model

    @property
    def data(self):
        return self.batches.take(STEPS)

    def mean_loss(self, model):
        return np.mean([self.loss(model, *batch) for batch in self.data])


def map_case(geometry, exact):
    start = np.random.default_rng(1).normal(size=(60, 2)) / 2
    return Case(
        lambda: hk.models.TSNEModel(60, geometry=geometry, angle=0.0, initializer=start),
        hk.data.map_steps(AFFINITIES, STEPS, exact=exact),
        loss=lambda model, ids, _: model.loss(AFFINITIES.joint.toarray(), model(np.arange(60))),
        prediction=lambda model, ids: model.points[ids],
    )


def parametric_model():
    encoder = keras.layers.Dense(
        2, kernel_initializer=keras.initializers.HeNormal(0), dtype="float32"
    )
    model = hk.models.ParametricTSNEModel(encoder)
    model.build(ROWS.shape)
    return model


def feature_model():
    start = keras.initializers.HeNormal(0)
    dense = keras.layers.Dense(2, kernel_initializer=start, dtype="float32")
    encoder = keras.Sequential([keras.Input((5,)), dense, hk.layers.ToPolar()])
    return hk.models.FeatureModel(encoder)


def feature_batches():
    queries = ROWS.reshape(STEPS, 10, 5)
    inputs = queries, queries + 0.1, queries[::-1], np.zeros((STEPS, 10, 11), "f4")
    return tf.data.Dataset.from_tensor_slices((inputs, np.zeros((STEPS, 10))))


CASES = {
    "FeatureModel": Case(feature_model, feature_batches()),
    "PolarSkipGram": Case(
        lambda: hk.models.PolarSkipGram(GRAPH.nodes, seed=0),
        hk.data.walk_pairs(GRAPH, batch_size=64, seed=0).take(STEPS).cache(),
    ),
    "WalkModel": Case(
        lambda: hk.models.WalkModel(GRAPH.nodes, dim=3, seed=0),
        hk.data.walks(GRAPH, length=8, walks_per_node=3, batch_size=16, seed=0, fixed=True),
    ),
    "EdgeModel": Case(
        lambda: hk.models.EdgeModel(GRAPH.nodes, seed=0),
        hk.data.edge_blocks(GRAPH, 8, 16, batch_size=2, visits=3, seed=0, fixed=True),
    ),
    "LinkModel": Case(
        lambda: hk.models.LinkModel(
            GRAPH.nodes, dim=3, initializer=hk.initializers.Popularity(GRAPH, 0)
        ),
        hk.data.node_pairs(GRAPH, rivals=0, strangers=4, steps=STEPS, seed=0, fixed=True).map(
            lambda pairs, labels, _: (pairs, labels)
        ),
    ),
    "TSNEModel": map_case("euclidean", exact=False),
    "TSNEModel in the disk": map_case("hyperbolic", exact=False),
    "TSNEModel exact": map_case("euclidean", exact=True),
    "ParametricTSNEModel": Case(
        parametric_model,
        hk.data.neighbour_pairs(ROWS, AFFINITIES, batch_size=32, batches=STEPS, seed=0, fixed=True),
    ),
}


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def assert_same_weights(a, b, **tolerance):
    for first, second in zip(a.get_weights(), b.get_weights(), strict=True):
        assert_allclose(first, second, **(tolerance or {"rtol": 0}))


def test_the_table_has_every_model():
    covered = {type(case.build()).__name__ for case in CASES.values()}
    assert covered == set(hk.models.__all__) - {"GraphModel", "default_encoder"}


def test_fit_evaluate_validate_and_predict(case):
    model = case.model()
    before = case.mean_loss(model)
    assert model.evaluate(case.data, verbose=0) == pytest.approx(before, rel=1e-4)
    history = model.fit(case.data, validation_data=case.data, epochs=3, verbose=0).history
    after = case.mean_loss(model)
    assert history["val_loss"][-1] == pytest.approx(after, rel=1e-4)
    assert after < before
    expected = np.concatenate([case.prediction(model, x) for x, _ in case.data])
    assert_allclose(model.predict(case.data, verbose=0), expected, rtol=1e-4, atol=1e-4)


def test_counts_of_steps_are_kept_to(case):
    model, plain = case.model(), case.model(steps_per_execution=1)
    options = {"steps_per_epoch": 7, "epochs": 2, "validation_steps": 1, "verbose": 0}
    found, expected = (
        one.fit(case.data.repeat(), validation_data=case.data, **options).history
        for one in (model, plain)
    )
    assert model.optimizer.iterations == 14
    assert_same_weights(model, plain, rtol=1e-4, atol=1e-5)
    assert_allclose(found["loss"], expected["loss"], rtol=1e-4)
    first_batch = case.loss(model, *next(iter(case.data)))
    assert found["val_loss"][-1] == pytest.approx(float(first_batch), rel=1e-4)


@pytest.mark.filterwarnings("ignore:The model does not have any trainable weights")
def test_a_frozen_model_stays_as_it_is_after_saving_too(case, tmp_path):
    model, start = case.model(), case.model()
    model.trainable = False
    model.save(tmp_path / "model.keras")
    for frozen in (model, keras.saving.load_model(tmp_path / "model.keras")):
        frozen.fit(case.data, verbose=0)
        assert_same_weights(frozen, start)
    model.trainable = True
    model.fit(case.data, verbose=0)
    assert case.mean_loss(model) < case.mean_loss(start)


def test_a_frozen_table_stays_as_it_is_while_the_rest_trains(tmp_path):
    case = CASES["WalkModel"]
    model = case.model()
    model.embedding.trainable = False
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    loaded.fit(case.data, verbose=0)
    assert_array_equal(loaded.points, model.points)
    assert loaded.bias.table.numpy().any()


@pytest.mark.parametrize("policy", ["mixed_float16", "mixed_bfloat16"])
@pytest.mark.usefixtures("restored_policy")
def test_mixed_precision_changes_nothing(case, policy):
    plain = case.model()
    keras.config.set_dtype_policy(policy)
    mixed = case.model()
    for model in (plain, mixed):
        model.fit(case.data, verbose=0)
    assert_same_weights(mixed, plain)


def test_stock_optimizers_train_and_loss_scaling_changes_nothing(case):
    start = case.model()
    adam = case.model(optimizer=keras.optimizers.Adam(0.02))
    sgd = case.model(optimizer=keras.optimizers.SGD(0.05))
    scaled = case.model(optimizer=keras.optimizers.LossScaleOptimizer(keras.optimizers.SGD(0.05)))
    for model in (adam, sgd, scaled):
        model.fit(case.data, verbose=0)
        assert case.mean_loss(model) < case.mean_loss(start)
    assert_same_weights(scaled, sgd, rtol=1e-4, atol=1e-6)


def test_a_fixed_loss_scale_trains_a_map_and_is_refused_for_sparse_gradients():
    def sgd(**options):
        return keras.optimizers.SGD(0.5, **options)

    case = CASES["TSNEModel"]
    models = case.model(optimizer=sgd()), case.model(optimizer=sgd(loss_scale_factor=1024))
    for model in models:
        model.fit(case.data, verbose=0)
    assert_same_weights(*models)
    with pytest.raises(ValueError, match="sparse gradient"):
        CASES["WalkModel"].model(optimizer=sgd(loss_scale_factor=1024))


def test_stock_callbacks_work_and_saving_or_pickling_loses_nothing(case, tmp_path):
    model = case.model()
    callbacks = [
        keras.callbacks.LearningRateScheduler(lambda epoch: 0.06 / (1 + epoch)),
        keras.callbacks.ModelCheckpoint(tmp_path / "model.keras"),
        keras.callbacks.EarlyStopping(min_delta=1e9, patience=2),
        keras.callbacks.TensorBoard(tmp_path / "logs"),
    ]
    options = {"validation_data": case.data, "callbacks": callbacks, "verbose": 0}
    history = model.fit(case.data, epochs=9, **options).history
    assert history["learning_rate"] == pytest.approx([0.06, 0.03, 0.02])
    copies = [keras.saving.load_model(tmp_path / "model.keras"), pickle.loads(pickle.dumps(model))]
    for one in (model, *copies):
        one.fit(case.data, verbose=0)
    for copy in copies:
        assert_same_weights(copy, model)


@pytest.mark.parametrize(
    "name", ["PolarSkipGram", "WalkModel", "EdgeModel", "LinkModel", "TSNEModel exact"]
)
def test_xla_changes_nothing(name):
    models = [CASES[name].model(jit_compile=flag) for flag in (False, True)]
    for model in models:
        model.fit(CASES[name].data, verbose=0)
    assert_same_weights(*models, atol=1e-3)


def squared_error(affinities, similarities):
    return tf.reduce_sum((60 * affinities - tf.exp(similarities)) ** 2)


@pytest.mark.parametrize(
    "options",
    [{"loss": squared_error}, {"jit_compile": True}, {"metrics": ["mae"]}, {"loss_weights": 2.0}],
)
def test_what_the_fast_forces_cannot_honour_is_refused(options):
    case = CASES["TSNEModel"]
    with pytest.raises(ValueError, match=f"cannot take .*{next(iter(options))}.*exact=True"):
        case.model(**options).fit(case.data, verbose=0)


def test_a_maps_own_loss_and_metrics_work_on_dense_batches():
    case = CASES["TSNEModel exact"]
    model = case.model(optimizer=keras.optimizers.SGD(1e-3), loss=squared_error, metrics=["mae"])
    ids, affinities = next(iter(case.data))
    before = float(squared_error(affinities, model(ids)))
    logs = model.evaluate(case.data, return_dict=True, verbose=0)
    expected = {"loss": before, "mae": np.abs(affinities - model(ids)).mean()}
    assert logs == pytest.approx(expected, rel=1e-4)
    assert model.fit(case.data, verbose=0).history["loss"][0] < 0.9 * before


@pytest.mark.usefixtures("restored_policy")
def test_the_one_call_interfaces_ignore_a_mixed_policy():
    def results():
        embedding = hk.embed_graph(GRAPH, epochs=1, verbose=0)
        maps = hk.TSNE(max_iter=50, random_state=0), hk.ParametricTSNE(epochs=1, random_state=0)
        return [embedding.tangent, *(one.fit_transform(ROWS) for one in maps)]

    plain = results()
    keras.config.set_dtype_policy("mixed_float16")
    for mixed, expected in zip(results(), plain, strict=True):
        assert_array_equal(mixed, expected)
