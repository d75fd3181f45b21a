from decimal import Decimal, localcontext

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from hypkeras import geometry

each_dim = pytest.mark.parametrize("dim", [2, 3, 16])
each_dtype = pytest.mark.parametrize(("dtype", "error"), [("float32", 3e-4), ("float64", 1e-11)])


def points(seed, dim, dtype="float64", radii=(0, 3), count=50):
    random = np.random.default_rng(seed)
    direction = random.standard_normal((count, dim))
    direction /= np.linalg.norm(direction, axis=1, keepdims=True)
    return np.column_stack([random.uniform(*radii, count), direction]).astype(dtype)


def minkowski(a, b):
    return (a[:, 1:] * b[:, 1:]).sum(axis=1) - a[:, 0] * b[:, 0]


@each_dim
@each_dtype
def test_distance_is_that_of_the_poincare_ball(dim, dtype, error):
    a, b = points(0, dim, dtype), points(1, dim, dtype)
    x, y = (np.tanh(p[:, :1].astype(float) / 2) * p[:, 1:] for p in (a, b))
    ratio = ((x - y) ** 2).sum(1) / (1 - (x**2).sum(1)) / (1 - (y**2).sum(1))
    assert_allclose(geometry.distance(a, b), np.arccosh(1 + 2 * ratio), atol=error)


@pytest.mark.parametrize(("dtype", "error"), [("float32", 1e-6), ("float64", 1e-14)])
@pytest.mark.parametrize("angle", [1e-13, 1e-6, 1.0])
def test_distance_at_radius_30_matches_long_arithmetic(dtype, error, angle):
    a, b = np.array([[30, 1, 0], [29.5, np.cos(angle), np.sin(angle)]], dtype)
    with localcontext(prec=80):
        r, s, x, y = (Decimal(float(value)) for value in (a[0], *b))
        cosine = x / (x * x + y * y).sqrt()
        cosh = ((1 - cosine) * ((r + s).exp() + (-r - s).exp())) / 4
        cosh += ((1 + cosine) * ((r - s).exp() + (s - r).exp())) / 4
        expected = float((cosh + (cosh * cosh - 1).sqrt()).ln())
    assert_allclose(geometry.distance(a, b), expected, rtol=error)


@each_dim
@each_dtype
@pytest.mark.parametrize("model", ["tangent", "poincare", "hyperboloid"])
def test_conversions_go_there_and_back(dim, dtype, error, model):
    a = points(0, dim, dtype)
    back = getattr(geometry, f"from_{model}")(getattr(geometry, f"to_{model}")(a))
    assert back.dtype == dtype
    assert_allclose(back, a, atol=error)


@each_dim
@each_dtype
def test_exponential_map_undoes_logarithmic_map(dim, dtype, error):
    a, b = points(0, dim, dtype), points(1, dim, dtype)
    vectors = geometry.logarithmic_map(a, b)
    assert_allclose(np.linalg.norm(vectors, axis=1), geometry.distance(a, b), atol=error)
    assert_allclose(geometry.distance(geometry.exponential_map(a, vectors), b), 0, atol=error)


@each_dim
@each_dtype
def test_recentring_is_an_isometry(dim, dtype, error):
    a, b = points(0, dim, dtype), points(1, dim, dtype)
    moved_a, moved_b = (geometry.recentre(part, a[0]) for part in (a, b))
    assert moved_a[0, 0] < error
    assert_allclose(geometry.distance(moved_a, moved_b), geometry.distance(a, b), atol=error)


@each_dim
def test_transport_is_that_of_the_hyperboloid(dim):
    a, b, vectors = points(0, dim), points(1, dim), points(2, dim)[:, 1:]

    def lifted(vectors, at):
        outward = (vectors * at[:, 1:]).sum(axis=1, keepdims=True)
        space = vectors + (np.cosh(at[:, :1]) - 1) * outward * at[:, 1:]
        return np.hstack([np.sinh(at[:, :1]) * outward, space])

    x, y, v = (
        geometry.to_hyperboloid(a).numpy(),
        geometry.to_hyperboloid(b).numpy(),
        lifted(vectors, a),
    )
    expected = v + (minkowski(y, v) / (1 - minkowski(x, y)))[:, None] * (x + y)
    assert_allclose(lifted(geometry.transport(vectors, a, b).numpy(), b), expected, atol=1e-9)


@each_dim
@each_dtype
def test_midpoint_halves_the_geodesic(dim, dtype, error):
    a, b = points(0, dim, dtype), points(1, dim, dtype)
    middle = geometry.midpoint(np.stack([a, b], axis=1))
    for end in (a, b):
        assert_allclose(geometry.distance(end, middle), geometry.distance(a, b) / 2, atol=error)


def test_inner_product_is_the_papers():
    a, b = [2.0, np.cos(0.3), np.sin(0.3)], [3.0, np.cos(1.0), np.sin(1.0)]
    assert_allclose(geometry.inner_product(np.array(a), np.array(b)), 6 * np.cos(0.7))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "function",
    [
        geometry.distance,
        geometry.inner_product,
        geometry.recentre,
        geometry.logarithmic_map,
        lambda a, b: geometry.exponential_map(a, b[:, 1:]),
        lambda a, b: geometry.transport(b[:, 1:], a, b),
        lambda a, b: geometry.midpoint(tf.stack([a, b], 1)),
    ],
)
def test_values_and_gradients_are_finite_at_the_extremes(dtype, function):
    extremes = np.array([[0, 0], [1, 2], [30, 0], [0, -30], [-30, 0]], dtype)
    ends = [tf.constant(np.repeat(extremes, 5, 0)), tf.constant(np.tile(extremes, (5, 1)))]
    with tf.GradientTape() as tape:
        tape.watch(ends)
        value = function(*map(geometry.from_tangent, ends))
    assert all(np.isfinite(part).all() for part in (value, *tape.gradient(value, ends)))


def test_a_step_through_the_origin_comes_out_on_the_other_side():
    for move in (geometry.polar_step, geometry.exponential_map):
        assert_allclose(move(np.array([1.0, 1, 0]), np.array([-3.0, 0])), [2, -1, 0], atol=1e-12)
