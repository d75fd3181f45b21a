import numpy as np
import pytest
from numpy.testing import assert_allclose

import hypkeras as hk
from hypkeras.forces.grid import Grid


def gradient(model, found, exact, exaggeration=1.0):
    batch = next(iter(hk.data.map_steps(found, 1, exact)))
    return [part.numpy() for part in model.gradient(*batch, exaggeration)]


@pytest.mark.parametrize("geometry", ["euclidean", "hyperbolic"])
def test_the_exact_gradient_matches_finite_differences(geometry):
    random = np.random.default_rng(0)
    found = hk.affinities.affinities(random.normal(size=(10, 4)), 3)
    joint, start = found.joint.toarray().astype(float), random.normal(size=(10, 2))

    def divergence(tangent):
        points = hk.geometry.from_tangent(tangent).numpy()
        distance = hk.geometry.distance(points[:, None], points[None], geometry).numpy()
        chord = 2 * np.sinh(distance / 2) if geometry == "hyperbolic" else distance
        kernel, linked = (1 + (chord / 0.5) ** 2 / 2) ** -2.0, joint > 0
        return (joint[linked] * np.log(joint[linked] * (kernel.sum() - 10) / kernel[linked])).sum()

    model = hk.models.TSNEModel(10, 2, 2.0, geometry, 0.5, dtype="float64")
    model.compile()
    model.embedding.table.assign(start)
    nudges = 1e-6 * np.eye(20).reshape(20, 10, 2)
    slopes = [(divergence(start + nudge) - divergence(start - nudge)) / 2e-6 for nudge in nudges]
    slope, loss = gradient(model, found, exact=True)
    assert_allclose(loss, divergence(start), rtol=1e-5)
    assert_allclose(slope.ravel(), slopes, atol=1e-6)


@pytest.mark.parametrize(
    ("dim", "tail", "geometry"),
    [
        (1, 1, "euclidean"),
        (2, 1, "euclidean"),
        (2, 0.5, "euclidean"),
        (3, 1, "euclidean"),
        (2, 1, "hyperbolic"),
        (3, 1, "hyperbolic"),
    ],
)
def test_the_fast_gradient_matches_the_exact_one(dim, tail, geometry, digits):
    found = hk.affinities.affinities(digits[0][:600], 10)
    model = hk.models.TSNEModel(600, dim, tail, geometry, 0.2, angle=0.3)
    model.compile()
    model.embedding.table.assign(np.random.default_rng(0).normal(size=(600, dim)))
    (fast, fast_loss), (exact, loss) = (gradient(model, found, one, 2.0) for one in (False, True))
    assert np.linalg.norm(fast - exact) < 0.02 * np.linalg.norm(exact)
    assert fast_loss == pytest.approx(loss, abs=0.01)


@pytest.mark.parametrize("tail", [0.5, 1, 2])
def test_the_grid_matches_the_sum_over_all_pairs(tail):
    points = (np.random.default_rng(0).normal(size=(1500, 2)) * [6, 3]).astype("f4")
    gaps = points[:, None] - points
    spread, push = 1 + (gaps**2).sum(axis=2), np.empty_like(points)
    assert Grid(points, tail).repel(push) == pytest.approx((spread**-tail).sum() - 1500, rel=2e-3)
    expected = (spread[..., None] ** (-tail - 1) * gaps).sum(axis=1)
    assert np.linalg.norm(push - expected) < 0.03 * np.linalg.norm(expected)


def test_a_far_outlier_does_not_blow_up_the_grid():
    points = np.random.default_rng(0).normal(size=(6000, 2))
    found, model = hk.affinities.affinities(points, 5), hk.models.TSNEModel(6000)
    model.embedding.table.assign(points)
    before = gradient(model, found, exact=False)[0]
    points[0] = 1e7
    model.embedding.table.assign(points)
    change = np.linalg.norm(gradient(model, found, exact=False)[0] - before, axis=1)
    assert np.median(change) < 0.1 * np.median(np.linalg.norm(before, axis=1))
