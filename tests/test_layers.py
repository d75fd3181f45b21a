import math

import keras
import numpy as np
import pytest
import tensorflow as tf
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
    "LinkScore": ((2.0, 1.5), [A, B]),
    "BlockScore": ((2.0,), [A, B]),
    "WalkScore": ((2.0,), [A, B[..., 0]]),
    "FeatureProjection": ((3,), A[:, 0]),
    "ToPolar": ((3.0,), A),
    "ToTangent": ((), A),
    "PolarDense": ((2, "tanh"), A),
    "PolarPooling": ((), [A, B[..., 0]]),
    "PolarPrototypes": ((B[0], 3.0), A),
    "NodeLookup": (([3, 1, 0],), IDS),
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
    steps = np.arange(5)
    strangers = (np.arange(4)[:, None] + [1, 2, 3, 1, 2]) % 4  # never the walk itself
    others, their = (np.concatenate([x, x[strangers, steps]], 1) for x in (A, biases))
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


@pytest.mark.parametrize("jit_compile", [False, True])
def test_stock_sgd_trains_a_table_whose_root_is_at_the_origin(taxonomy, jit_compile, tmp_path):
    keras.utils.set_random_seed(0)
    table = layers.PolarEmbedding(121, 5, initializer=taxonomy.tangent, dtype="float64")
    model = keras.Sequential([keras.Input((), dtype="int32"), table, keras.layers.Dense(1)])
    model.compile(keras.optimizers.SGD(0.003), "mse", jit_compile=jit_compile)
    depth = np.array([len(name) for name in taxonomy.nodes])
    losses = model.fit(np.arange(121), depth, epochs=10, verbose=0).history["loss"]
    assert taxonomy.radius.min() < 1e-9
    assert losses[-1] < losses[0] / 2
    assert abs(table.table.numpy() - taxonomy.tangent).max() < 1
    model.export(tmp_path, verbose=False)
    served = tf.saved_model.load(tmp_path)
    assert_allclose(served.serve(np.arange(121, dtype=np.int32)), model(np.arange(121)), rtol=1e-5)


@pytest.mark.parametrize("radius", [0, 1e-6, 0.05, 2])
def test_the_gradient_of_a_distance_is_exact_at_any_radius(radius):
    start = np.array([[0.6 * radius, 0.8 * radius], [1, -2]])
    table = layers.PolarEmbedding(2, initializer=start, dtype="float64")
    with tf.GradientTape() as tape:
        distance = layers.PolarDistance()([table(np.array(0)), table(np.array(1))])
    found = tf.convert_to_tensor(tape.gradient(distance, table.table.value))[0]

    def moved(nudge):
        return geometry.distance(*geometry.from_tangent(start + np.array([nudge, [0, 0]])))

    assert_allclose(
        found, [(moved(one) - moved(-one)) / 2e-5 for one in 1e-5 * np.eye(2)], atol=1e-6
    )


@pytest.mark.parametrize("policy", ["mixed_float16", "mixed_bfloat16", "float16"])
@pytest.mark.parametrize("name", layers.__all__)
@pytest.mark.usefixtures("restored_policy")
def test_a_half_precision_policy_changes_no_layers_answer(name, policy):
    arguments, data = CASES[name]
    plain = getattr(layers, name)(*arguments)
    keras.config.set_dtype_policy(policy)
    mixed = getattr(layers, name)(*arguments)
    for layer in (plain, mixed):
        layer(data)  # which builds it
    mixed.set_weights(plain.get_weights())
    assert_allclose(mixed(data), plain(data), rtol=1e-6)


def test_half_precision_points_are_measured_in_float32_and_a_half_table_is_refused():
    far = np.array([[20, 1, 0], [20, -1, 0]], np.float16)
    assert_allclose(layers.PolarDistance()([far[0], far[1]]), 40, rtol=1e-6)
    with pytest.raises(ValueError, match="float32 or float64"):
        layers.PolarEmbedding(5, dtype="float16")


@pytest.mark.parametrize("name", ["PolarDistance", "PolarInnerProduct", "BlockScore", "WalkScore"])
def test_vectors_that_are_not_points_are_refused(name):
    arguments, (points, other) = CASES[name]
    layer = getattr(layers, name)(*arguments)
    with pytest.raises(ValueError, match="unit direction"):
        layer([2 * points, other])
    with pytest.raises(tf.errors.InvalidArgumentError, match="unit direction"):
        tf.function(layer)([2 * points, other])
    assert np.isnan(tf.function(layer, jit_compile=True)([2 * points, other])).all()


def test_coordinates_outside_their_model_are_refused():
    with pytest.raises(ValueError, match=r"inside the unit ball. The one at index \[1\]"):
        geometry.from_poincare([[0.5, 0], [0.8, 0.8]])
    with pytest.raises(ValueError, match="Hyperboloid coordinates"):
        geometry.from_hyperboloid([1.0, 1, 0])


def test_a_polar_table_needs_two_dimensions():
    with pytest.raises(ValueError, match=r"`dim`.*at least 2"):
        layers.PolarEmbedding(5, 1)
