import math

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose

import hypkeras as hk
from hypkeras import geometry, layers

random = np.random.default_rng(0)
IDS = np.array([0, 3, 3, 1])
A, B = (geometry.from_tangent(random.normal(size=(4, 5, 3)).astype("f4")).numpy() for _ in "ab")
CASES = {
    "PolarEmbedding": ((5, 3), IDS),
    "FlatEmbedding": ((5, 3), IDS),
    "NodeBias": ((5,), IDS),
    "TSNEEmbedding": ((5, 2, 0.5, "hyperbolic"), IDS),
    "PairKernel": ((math.inf,), A[:, 0]),
    "PolarDistance": (("euclidean",), [A, B]),
    "PolarInnerProduct": ((), [A, B]),
    "BlockScore": ((2.0,), [A, B]),
    "WalkScore": ((2.0,), [A, B[..., 0]]),
}


@pytest.mark.parametrize("name", layers.__all__)
def test_layer_predicts_alike_after_saving(name, tmp_path):
    arguments, data = CASES[name]
    inputs = keras.tree.map_structure(lambda x: keras.Input(x.shape[1:], dtype=x.dtype), data)
    layer = getattr(layers, name)(*arguments)
    keras.Model(inputs, layer(inputs)).save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    assert loaded.layers[-1].get_config() == layer.get_config()
    assert_allclose(loaded.predict(data, verbose=0), layer(data), atol=1e-5)


def test_scores_are_functions_of_distance():
    log_cosh = np.log(np.cosh(geometry.distance(A[:, :, None], B[:, None])))
    assert_allclose(layers.BlockScore(2.0)([A, B]), -2 * log_cosh, atol=1e-3)
    biases = random.normal(size=(4, 5)).astype("f4")
    others, their = (np.concatenate([x, np.roll(x, -1, 0)], 1) for x in (A, biases))
    log_cosh = np.log(np.cosh(geometry.distance(A[:, :, None], others[:, None])))
    expected = biases[:, :, None] + their[:, None] - 2 * log_cosh
    assert_allclose(layers.WalkScore(2.0)([A, biases]), expected, atol=1e-3)


@pytest.mark.parametrize("optimizer", [keras.optimizers.Adam, hk.optimizers.RiemannianAdagrad])
def test_a_model_that_mixes_weights_learns_and_keeps_valid_points(optimizer):
    keras.utils.set_random_seed(0)
    table = layers.PolarEmbedding(20, 3)
    model = keras.Sequential([keras.Input((), dtype="int32"), table, keras.layers.Dense(2)])
    model.compile(optimizer(0.2), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    ids = np.tile(np.arange(20), 40)
    assert model.fit(ids, ids % 2, epochs=3, verbose=0).history["loss"][-1] < 0.1
    points = table(np.arange(20)).numpy()
    assert points[:, 0].min() >= 0
    assert_allclose(np.linalg.norm(points[:, 1:], axis=1), 1, atol=1e-5)


def test_a_polar_table_needs_two_dimensions():
    with pytest.raises(ValueError, match=r"`dim`.*at least 2"):
        layers.PolarEmbedding(5, 1)
