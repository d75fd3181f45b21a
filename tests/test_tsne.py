import inspect
import pickle

import keras
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist
from sklearn import manifold
from sklearn.datasets import load_iris, make_blobs
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hypkeras as hk
from benchmarks.maps import separate_rings
from hypkeras.forces.grid import Grid

NOISE = np.random.default_rng(0).normal(size=(60, 5))


def mapped(data, **options):
    return hk.TSNE(random_state=0, **options).fit_transform(data)


def purity(points, classes):
    return (classes[cdist(points, points).argsort()[:, 1]] == classes).mean()


def test_the_map_is_as_good_as_scikit_learns(digits):
    data = digits[0][:500]
    ours, theirs = hk.TSNE(random_state=0).fit(data), manifold.TSNE(random_state=0).fit(data)
    assert ours.kl_divergence_ < 1.03 * theirs.kl_divergence_
    parameters = set(inspect.signature(manifold.TSNE).parameters)
    assert parameters <= set(ours.get_params())
    assert {name for name in vars(theirs) if name.endswith("_")} <= set(dir(ours))


@pytest.mark.parametrize("rate", [10, 200])
def test_a_numeric_rate_means_what_it_does_in_scikit_learn(rate):
    flowers = load_iris().data
    ours = hk.TSNE(learning_rate=rate, random_state=0).fit(flowers)
    theirs = manifold.TSNE(learning_rate=rate, random_state=0).fit(flowers)
    assert ours.kl_divergence_ < 1.05 * theirs.kl_divergence_


def test_rings_are_given_the_time_to_unfold():
    rings = separate_rings()
    as_for_clusters = hk.TSNE(max_iter=250, random_state=0).fit(rings)
    assert hk.TSNE(random_state=0).fit(rings).kl_divergence_ < 0.93 * as_for_clusters.kl_divergence_


def test_a_prime_number_of_steps_takes_whole_epochs_and_a_short_one(blobs):
    tsne = hk.TSNE(max_iter=251, random_state=0).fit(blobs[0])
    assert (tsne.n_iter_, len(tsne.history_)) == (251, 6)


@pytest.mark.parametrize(
    ("count", "geometry", "grid_expected"),
    [(31_000, "euclidean", True), (4500, "hyperbolic", False)],
)
def test_a_large_map_takes_the_compiled_step_and_if_flat_the_grid(
    count, geometry, grid_expected, monkeypatch
):
    rows, classes = make_blobs(count, 6, centers=8, random_state=0)
    grid_steps, compiled = [], []
    repel, function = Grid.repel, tf.function
    monkeypatch.setattr(Grid, "repel", lambda *given: grid_steps.append(1) or repel(*given))
    monkeypatch.setattr(
        tf, "function", lambda *given, **how: compiled.append(how) or function(*given, **how)
    )
    points = mapped(rows, geometry=geometry, perplexity=10, max_iter=150)
    assert (len(grid_steps) > 100) == grid_expected
    assert any(how.get("jit_compile") for how in compiled)
    assert purity(points[:2000], classes[:2000]) > 0.99
    recall = hk.evaluation.map_quality(rows[:2000], points[:2000], geometry=geometry).recall
    assert recall.mean() > 0.3


def test_a_map_follows_its_models_weights(blobs):
    tsne = hk.TSNE(max_iter=50, random_state=0).fit(blobs[0])
    before = tsne.embedding_
    tsne.model_.embedding.table.assign(-before)
    assert_array_equal(tsne.embedding_, -before)
    assert_allclose(tsne.transform(blobs[0][:5]), -before[:5], atol=1e-5)


def test_a_start_far_from_zero_gives_the_same_map(blobs):
    start = np.random.default_rng(0).normal(size=(300, 2))
    near, far = (hk.TSNE(init=start + offset).fit(blobs[0]) for offset in (0, 2e7))
    assert far.kl_divergence_ == pytest.approx(near.kl_divergence_, rel=0.05)


def test_a_map_keeps_the_labels_and_names_that_it_was_fitted_with(blobs, club):
    frame = pd.DataFrame(blobs[0], index=[f"r{row}" for row in range(300)])
    scene = hk.TSNE(max_iter=10).fit(frame, blobs[1]).scene()
    assert (scene.names[7], scene.labels.first[7]) == ("r7", blobs[1][7])
    scene = hk.TSNE(max_iter=10, perplexity=5).fit(club).scene()
    assert (scene.names, scene.labels.texts()[0]) == (club.nodes, "Mr. Hi")


def test_the_logged_loss_is_the_true_divergence_while_exaggerated(blobs):
    found, model = hk.affinities.affinities(blobs[0]), hk.models.TSNEModel(300, exaggeration=12.0)
    model.compile()
    expected = hk.losses.KLDivergence()(found.joint.toarray(), model(np.arange(300)))
    history = model.fit(hk.data.map_steps(found, 1), shuffle=False, verbose=0).history
    assert history["loss"] == pytest.approx([float(expected)], abs=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"n_components": 1},
        {"n_components": 3},
        {"n_components": 50},
        {"method": "exact"},
        {"variant": "sne"},
        {"variant": "symmetric_sne"},
        {"tail": 0.5, "init": "random"},
        {"metric": "cosine", "perplexity": [5, 40]},
    ],
)
def test_every_member_of_the_family_keeps_clusters_apart(blobs, options):
    points = mapped(blobs[0], **options)
    assert points.shape == (300, options.get("n_components", 2))
    assert purity(points, blobs[1]) > 0.98


def test_threads_do_not_change_the_map():
    data = np.random.default_rng(0).normal(size=(13_000, 5))
    assert_array_equal(*(mapped(data, n_jobs=jobs, max_iter=30, perplexity=10) for jobs in (1, 2)))


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "chebyshev"])
def test_new_rows_join_their_class_whatever_their_batch(digits, metric):
    (old, new), (known, wanted) = (np.split(part[:900], [700]) for part in digits)
    tsne = hk.TSNE(metric=metric, random_state=0).fit(old)
    placed = tsne.transform(new)
    direct = KNeighborsClassifier(metric=metric).fit(old, known).score(new, wanted)
    assert KNeighborsClassifier().fit(tsne.embedding_, known).score(placed, wanted) > direct - 0.04
    assert_allclose(tsne.transform(new[7:8]), placed[7:8], atol=1e-4)
    assert_allclose(tsne.transform(old[:20]), tsne.embedding_[:20], atol=1e-4)


def test_pipelines_frames_and_pickles(blobs):
    frame = pd.DataFrame(blobs[0], columns=list("abcdefgh"), index=range(5, 305))
    pipeline = make_pipeline(StandardScaler(), hk.TSNE()).set_output(transform="pandas")
    result = pipeline.fit_transform(frame)
    assert (list(result), result.index[0]) == (["tsne0", "tsne1"], 5)
    expected = pipeline.transform(frame + 1)
    assert_array_equal(pickle.loads(pickle.dumps(pipeline)).transform(frame + 1), expected)


def test_a_saved_map_trains_on(flat_map, blobs, tmp_path):
    flat_map.model_.save(tmp_path / "map.keras")
    model = keras.saving.load_model(tmp_path / "map.keras")
    assert_array_equal(model.points, flat_map.embedding_)
    steps = hk.data.map_steps(hk.affinities.affinities(blobs[0]), 50)
    assert model.fit(steps, shuffle=False, verbose=0).history["loss"][0] < flat_map.kl_divergence_


def test_equal_rows_share_one_place():
    assert np.ptp(mapped(np.ones((50, 3)))) == 0


def test_many_copies_map_together():
    classes = np.repeat(np.arange(4), 100)
    assert purity(mapped(NOISE[classes]), classes) == 1


@pytest.mark.parametrize("count", [2, 3, 5, 12, 60])
def test_small_data_without_structure_does_not_collapse(count):
    assert pdist(mapped(NOISE[:count], perplexity=min(30, count - 1))).min() > 1e-3


def test_block_constant_and_asymmetric_distances():
    classes = np.arange(90) % 3
    blocks = np.where(classes[:, None] == classes, 1.0, 5.0) - np.eye(90)
    for distances in (blocks, blocks * np.random.default_rng(0).uniform(1, 2, blocks.shape)):
        assert purity(mapped(distances, metric="precomputed", perplexity=10), classes) == 1


def spoiled(value):
    data = NOISE.copy()
    data[7, 3] = value
    return data


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (spoiled(np.nan), {}, "Row 7, column 3"),
        (sp.csr_array(spoiled(np.inf)), {}, "Row 7, column 3"),
        (NOISE[:30], {}, "perplexity.*less than n_samples"),
        (NOISE[:1], {}, "at least 2 rows"),
        (NOISE * (np.arange(60) != 4)[:, None], {"metric": "cosine"}, "Row 4 is all zero"),
        (spoiled(10) / 10, {"metric": "poincare"}, "Row 7 has length"),
        (abs(NOISE), {"metric": "precomputed"}, "square"),
        (np.zeros((500_000, 2)), {"method": "exact"}, "up to 20,000 rows"),
        (NOISE, {"n_components": 50, "method": "barnes_hut"}, "1 to 3"),
        (NOISE, {"init": NOISE}, r"shape \(60, 2\)"),
        (NOISE, {"init": np.zeros((60, 2))}, "same value in column 0 of `init`"),
        (NOISE, {"init": NOISE[:, :2] * [1, 0]}, "same value in column 1 of `init`"),
        (NOISE * (np.arange(60) != 4)[:, None], {"metric": "correlation"}, "Row 4 is constant"),
        (NOISE, {"metric": lambda a, b: -abs(a - b).sum()}, "at least 0, but the metric gives -"),
        (NOISE, {"metric": lambda a, b: np.nan}, "the metric gives nan"),
    ],
)
def test_bad_input_gets_a_clear_error(data, options, message):
    with pytest.raises(ValueError, match=message):
        mapped(data, **options)
