import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

import hypkeras as hk
from hypkeras import geometry, optimizers

KINDS = [
    optimizers.PolarAdam,
    optimizers.PolarSGD,
    optimizers.RiemannianSGD,
    optimizers.RiemannianAdagrad,
    optimizers.GainsMomentum,
]


def tangent(radius, angle):
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def stepped(optimizer, start, rows, gradients):
    layer = hk.layers.PolarEmbedding(*start.shape, dtype="float64")
    layer.table.assign(start)
    slices = tf.IndexedSlices(tf.constant(gradients), tf.constant(rows), tf.constant(start.shape))
    optimizer.apply([slices], [layer.table])
    return layer.table.numpy()


@pytest.mark.parametrize("jit_compile", [False, True])
def test_one_step_follows_the_papers_equations(jit_compile):
    rate, r_in, t_in = 0.3, 1.2, 0.4
    r, t = np.array([1.0, 1.5, 0.7]), np.array([0.1, 1.0, -2.0])
    model = hk.models.PolarSkipGram("abc", bias=False)
    model.embedding.table.assign(tangent(np.full(3, r_in), np.full(3, t_in)))
    model.context.table.assign(tangent(r, t))
    model.compile(optimizers.PolarSGD(rate), jit_compile=jit_compile)
    batch = (np.array([0]), np.array([[0, 1, 2]])), np.array([[1.0, 0, 0]])
    loss = model.train_on_batch(*batch)

    u = r_in * r * np.cos(t_in - t)
    error = expit(u) - [1, 0, 0]
    assert_allclose(loss, -np.log(expit(u[0])) - np.log(expit(-u[1:])).sum(), rtol=1e-5)
    context = tangent(
        r - rate * error * r_in * np.cos(t_in - t),
        t - rate * error * r_in * r / np.sinh(r) * np.sin(t_in - t),
    )
    moved = tangent(
        r_in - rate * (error * r * np.cos(t_in - t)).sum(),
        t_in + rate * (error * r_in * r / np.sinh(r_in) * np.sin(t_in - t)).sum(),
    )
    assert_allclose(model.context.table.numpy(), context, atol=1e-5)
    assert_allclose(model.embedding.table.numpy()[:1], moved, atol=1e-5)


def test_the_exact_step_divides_by_the_square_of_sinh():
    # A gradient of 1 across the radius at r = 2 is dE/dθ = 2.
    (x, y), *_ = stepped(optimizers.RiemannianSGD(1e-4), np.array([[2.0, 0]]), [0], np.eye(2)[1:])
    assert_allclose(np.arctan2(y, x), -1e-4 * 2 / np.sinh(2) ** 2, rtol=1e-5)


def test_adagrads_first_step_is_as_long_as_its_rate():
    start = np.array([[2.0, 1]])
    end = stepped(optimizers.RiemannianAdagrad(0.25), start, [0], np.array([[30.0, -70]]))
    assert_allclose(geometry.distance(*map(geometry.from_tangent, (start, end))), 0.25, rtol=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_repeated_rows_are_summed_and_the_rest_untouched(kind):
    start, gradients = np.random.default_rng(0).normal(size=(2, 3, 4))
    repeated = stepped(kind(0.5), start, [2, 0, 2], gradients)
    summed = stepped(kind(0.5), start, [2, 0], np.array([gradients[::2].sum(0), gradients[1]]))
    assert_allclose(repeated, summed, atol=1e-12)
    assert_array_equal(repeated[1], start[1])
    assert not np.allclose(repeated[2], start[2])


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        (optimizers.PolarAdam, {"turn": 0.3, "beta_1": 0.1, "beta_2": 0.2}),
        (optimizers.PolarSGD, {}),
        (optimizers.RiemannianSGD, {}),
        (optimizers.RiemannianAdagrad, {"initial_accumulator_value": 3.0}),
        (optimizers.GainsMomentum, {"momentum": 0.1, "gain_decay": 0.5, "gain_step": 0.7}),
        (optimizers.GainsMomentum, {"longest_step": 0.01}),
    ],
)
def test_an_optimizer_takes_the_same_step_after_saving(kind, arguments):
    optimizer = kind(optimizers.Phases([0, 5], [0.3, 0.1]), curvature=0.5, **arguments)
    copy = keras.optimizers.deserialize(keras.optimizers.serialize(optimizer))
    start, gradients = np.random.default_rng(0).normal(size=(2, 3, 4))
    ends = [stepped(one, start, [0, 1, 2], gradients) for one in (optimizer, copy, kind(0.3))]
    assert_array_equal(ends[1], ends[0])
    assert not np.allclose(ends[2], ends[0])
    assert all(getattr(copy, name) == value for name, value in arguments.items())


def test_phases_change_by_a_constant_factor():
    phases = optimizers.Phases([10, 20], [16, 1])
    assert_allclose([phases(step) for step in (0, 10, 15, 20, 99)], [16, 16, 4, 1, 1], rtol=1e-5)
