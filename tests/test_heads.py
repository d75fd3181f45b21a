"""The layers that put hyperbolic space inside a model of the user's own."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal

import hypkeras as hk
from hypkeras import geometry, layers

POINTS = geometry.from_tangent(np.random.default_rng(0).normal(size=(6, 3))).numpy()
CROSS_ENTROPY = keras.losses.SparseCategoricalCrossentropy(from_logits=True)


def classifier(geometry="hyperbolic"):
    return keras.Sequential(
        [
            keras.Input((2, 4)),
            keras.layers.Dense(5),
            layers.ToPolar(),
            layers.PolarDense(3, geometry=geometry),
            layers.PolarPooling(geometry),
            layers.PolarPrototypes(4, geometry=geometry),
        ]
    )


def test_to_polar_keeps_directions_and_short_lengths_and_bounds_long_ones():
    points = layers.ToPolar(5.0)(np.array([[0.03, 0.04], [3, 4], [3e30, 4e30]], "f4"))
    assert_allclose(points[:, 0], [0.05, 5 * np.tanh(1), 5], rtol=1e-4)
    assert_allclose(points[:, 1:], [[0.6, 0.8]] * 3, rtol=1e-6)
    assert_allclose(layers.ToTangent()(points)[0], [0.03, 0.04], rtol=1e-4)


def test_polar_dense_is_the_mobius_layer_of_ganea():
    layer = layers.PolarDense(2, max_radius=1e9, dtype="float64")
    layer(POINTS)
    kernel, bias = np.arange(6).reshape(3, 2) / 9, np.array([0.3, -0.4])
    layer.set_weights([kernel, bias])
    x = geometry.to_poincare(geometry.from_tangent(geometry.to_tangent(POINTS) @ kernel)).numpy()
    b = bias / (1 + np.sqrt(1 + bias @ bias))
    xx, bx = (x * x).sum(axis=1, keepdims=True), x @ b[:, None]
    expected = ((1 + 2 * bx + xx) * b + (1 - b @ b) * x) / (1 + 2 * bx + xx * (b @ b))
    assert_allclose(geometry.to_poincare(layer(POINTS)), expected, atol=1e-9)


def test_pooling_gives_the_point_half_way_and_heeds_weights():
    middle = layers.PolarPooling()(POINTS[None, :2])[0]
    assert_allclose(geometry.distance(POINTS[:2], middle), geometry.distance(*POINTS[:2]) / 2)
    only_the_second = np.array([[0.0, 3, 0]])
    assert_allclose(layers.PolarPooling()([POINTS[None, :3], only_the_second])[0], POINTS[1])
    with pytest.raises(ValueError, match="negative"):
        layers.PolarPooling()([POINTS[None, :3], -only_the_second])


def test_padding_has_no_say_and_an_empty_set_gives_the_origin():
    table = layers.PolarEmbedding(9, 3, mask_zero=True, initializer="random_uniform")
    dense = layers.PolarDense(3)
    model = keras.Sequential([keras.Input((None,), dtype="int32"), table, dense])
    model.add(layers.PolarPooling())
    padded = model.predict(np.array([[4, 7, 0, 0], [0, 0, 0, 0]]), verbose=0)
    assert_allclose(padded[0], geometry.midpoint(dense(table(np.array([4, 7])))), atol=1e-5)
    assert padded[1, 0] < 1e-6


def test_a_regularizer_draws_points_inwards():
    start = np.array([[3.0, 4], [0, 1]])
    table = layers.PolarEmbedding(
        2, initializer=start, embeddings_regularizer=keras.regularizers.L2(0.1)
    )
    model = keras.Sequential([keras.Input((), dtype="int32"), table])
    model.compile(keras.optimizers.SGD(1.0), lambda _, points: 0 * points[:, 0])
    assert model.train_on_batch(np.arange(2), np.zeros(2)) == pytest.approx(2.6)
    assert_allclose(table.table.numpy(), 0.8 * start, rtol=1e-6)


def test_logits_fall_with_distance_even_far_out():
    far = geometry.polar(np.array([12.0, 12, 12]), np.array([[1, 0], [1, 1e-5], [0, 1.0]]))
    far = geometry.from_tangent(geometry.to_tangent(far)).numpy()
    expected = -3 * np.log(np.cosh(geometry.distance(far[:, None], far[None])))
    assert_allclose(layers.PolarPrototypes(far, sharpness=3)(far), expected, atol=1e-3)


@pytest.mark.parametrize("trainable", [None, True])
def test_given_prototypes_stay_unless_they_are_made_trainable(trainable):
    head = layers.PolarPrototypes(POINTS, **({"trainable": True} if trainable else {}))
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(3), layers.ToPolar(), head])
    model.compile("adam", CROSS_ENTROPY)
    model.fit(POINTS[:, 1:], np.arange(6), verbose=0)
    assert np.allclose(head.points, POINTS) != bool(trainable)


@pytest.mark.parametrize(
    ("optimizer", "geometry"),
    [
        (lambda: keras.optimizers.Adam(0.02), "hyperbolic"),
        (lambda: keras.optimizers.Adam(0.02), "euclidean"),
        (lambda: hk.optimizers.PolarAdam(0.02), "hyperbolic"),
        (lambda: hk.optimizers.RiemannianAdagrad(0.1), "hyperbolic"),
        (lambda: hk.optimizers.RiemannianSGD(0.1), "hyperbolic"),
    ],
)
def test_a_head_trains_with_stock_optimizers_and_ours(blobs, optimizer, geometry):
    keras.utils.set_random_seed(0)
    rows, model = blobs[0].reshape(-1, 2, 4) / 5, classifier(geometry)
    model.compile(optimizer(), CROSS_ENTROPY, metrics=["accuracy"])
    assert model.fit(rows, blobs[1], epochs=10, verbose=0).history["accuracy"][-1] > 0.95


def test_a_head_saves_and_exports(blobs, tmp_path):
    rows, model = blobs[0].reshape(-1, 2, 4), classifier()
    expected = model(rows)
    model.save(tmp_path / "model.keras")
    model.export(tmp_path / "served", verbose=False)
    assert_array_equal(keras.saving.load_model(tmp_path / "model.keras")(rows), expected)
    served = tf.saved_model.load(tmp_path / "served")
    assert_allclose(served.serve(rows), expected, atol=1e-4)


@pytest.mark.parametrize("jit_compile", [False, True])
def test_gradients_are_finite_at_the_origin_and_for_huge_inputs(jit_compile):
    model = classifier()

    @tf.function(jit_compile=jit_compile)
    def gradients(rows):
        with tf.GradientTape() as tape:
            loss = CROSS_ENTROPY(tf.zeros([1], tf.int32), model(rows))
        return loss, *tape.gradient(loss, model.trainable_weights)

    for size in (0, 1e-20, 1e6, 1e25):
        for part in gradients(tf.fill([1, 2, 4], float(size))):
            assert np.abs(part).max() < 1e3 * max(size, 1)


def test_names_find_their_own_points_in_a_model_and_when_served(taxonomy, tmp_path):
    names = keras.Input((), dtype="string")
    model = keras.Model(names, taxonomy.model.embedding(layers.NodeLookup(taxonomy.nodes)(names)))
    model.export(tmp_path, verbose=False)
    everyone = tf.constant(taxonomy.nodes)
    assert_allclose(model(everyone), taxonomy.points)
    served = tf.saved_model.load(tmp_path)
    assert_allclose(served.serve(everyone), taxonomy.points)
    with pytest.raises(ValueError, match=r"must be a node's.*index \[1\]"):
        model(tf.constant(["n", "nobody"]))


def test_padded_and_unknown_names_can_be_masked(taxonomy):
    names = keras.Input((None,), dtype="string")
    rows = layers.NodeLookup(taxonomy.nodes, mask_unknown=True)(names)
    model = keras.Model(names, layers.PolarPooling()(taxonomy.model.embedding(rows)))
    pooled = model(tf.constant([["nab", "", "nobody"]]))
    assert_allclose(pooled[0], taxonomy.points[taxonomy.nodes.index("nab")], atol=1e-6)


def test_a_nodes_own_point_is_at_no_distance_however_far_out(taxonomy):
    assert taxonomy.nearest_to(taxonomy.points, k=1) == [[(node, 0)] for node in taxonomy.nodes]


def test_predicted_points_are_decoded_to_names(club):
    assert club.nearest_to(club.points[7], k=3) == [(7, 0), *club.nearest(7, k=2)]
    rankings = club.nearest_to(club.points.astype("f4"), k=1)
    assert [ranking[0][0] for ranking in rankings] == club.nodes
    assert club.nearest_to(club.points[7], among=[1, 33])[1][0] == 33
    with pytest.raises(ValueError, match="from_tangent"):
        club.nearest_to(club.tangent)
