import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

import hypkeras as hk
from benchmarks.maps import placed_recall


def accuracy(tsne, rows, classes, cut):
    neighbours = KNeighborsClassifier().fit(tsne.embedding_, classes[:cut])
    return neighbours.score(tsne.transform(rows[cut:]), classes[cut:])


def test_unseen_rows_land_among_their_own_neighbours(digits):
    old, new = np.split(np.random.default_rng(0).permutation(digits[0])[:1000], [800])
    encoded, searched = (
        placed_recall(old, new, tsne.fit_transform(old), tsne.transform(new))
        for tsne in (hk.ParametricTSNE(random_state=0), hk.TSNE(random_state=0))
    )
    assert encoded > 0.9 * searched


@pytest.mark.parametrize(("shape", "geometry"), [((64,), "hyperbolic"), ((8, 8), "euclidean")])
def test_unseen_rows_join_their_class(digits, shape, geometry):
    rows = digits[0].reshape(-1, *shape)
    tsne = hk.ParametricTSNE(geometry=geometry, epochs=2, random_state=0).fit(rows[:1400])
    assert accuracy(tsne, rows, digits[1], 1400) > 0.85
    convolves = any(isinstance(one, keras.layers.Conv2D) for one in tsne.model_.encoder.layers)
    assert convolves == (len(shape) == 2)
    assert (np.linalg.norm(tsne.embedding_, axis=1).max() < 1) == (geometry == "hyperbolic")


def test_a_dataset_gives_the_same_map_as_an_array(parametric, blobs):
    dataset = tf.data.Dataset.from_tensor_slices(blobs).batch(64)
    assert_allclose(hk.ParametricTSNE(random_state=0).fit_transform(dataset), parametric.embedding_)


def test_the_users_encoder_is_copied_and_trained(blobs):
    keras.utils.set_random_seed(0)
    encoder = keras.Sequential([keras.Input((8,)), keras.layers.Dense(2)])
    before = encoder.get_weights()[0]
    tsne = hk.ParametricTSNE(encoder=encoder, epochs=3, random_state=0).fit(blobs[0][:200])
    assert accuracy(tsne, *blobs, 200) > 0.85
    assert_array_equal(encoder.get_weights()[0], before)
    with pytest.raises(ValueError, match="must give 3 numbers"):
        hk.ParametricTSNE(3, encoder=encoder).fit(blobs[0])


class Subclassed(keras.Model):
    def __init__(self, width=16, **kwargs):
        super().__init__(**kwargs)
        self.hidden, self.out = keras.layers.Dense(width, "tanh"), keras.layers.Dense(2)

    def call(self, rows):
        return self.out(self.hidden(rows))


class WithoutConfiguration(keras.Model):
    def __init__(self, stack):
        super().__init__()
        self.stack = stack()

    def call(self, rows, training=False):
        for layer in self.stack:
            rows = layer(rows, training=training)
        return rows

    def get_config(self):
        raise NotImplementedError


def with_state():
    return [keras.layers.BatchNormalization(momentum=0.5), keras.layers.Dense(2)]


def functional():
    rows = keras.Input((8,))
    return keras.Model(rows, keras.layers.Dense(2)(keras.ops.tanh(rows / 9)))


ENCODERS = {
    "lambda": lambda: keras.Sequential(
        [keras.layers.Lambda(lambda x: x / 9), keras.layers.Dense(2)]
    ),
    "dropout": lambda: keras.Sequential([keras.layers.Dropout(0.05), keras.layers.Dense(2)]),
    "bare layer": lambda: keras.layers.Dense(2),
    "functional": functional,
    "subclassed": Subclassed,
    "nested": lambda: keras.Sequential([keras.layers.Dense(8), Subclassed()]),
    "no configuration": lambda: WithoutConfiguration(with_state),
}


@pytest.mark.parametrize("kind", ENCODERS)
def test_any_encoder_trains_repeatably(blobs, kind):
    keras.utils.set_random_seed(0)
    encoder = ENCODERS[kind]()
    first, second = (
        hk.ParametricTSNE(encoder=encoder, epochs=3, learning_rate=0.03, random_state=0)
        for _ in "12"
    )
    assert accuracy(first.fit(blobs[0][:200]), *blobs, 200) > 0.9
    assert first.history_[-1]["loss"] < first.history_[0]["loss"]
    assert_array_equal(second.fit_transform(blobs[0][:200]), first.embedding_)


def test_a_trained_part_of_an_unbuilt_encoder_keeps_its_weights(blobs):
    trained = keras.layers.Dense(4, trainable=False)
    trained.build((None, 8))
    encoder = keras.Sequential([trained, keras.layers.Dense(2)])
    tsne = hk.ParametricTSNE(encoder=encoder, epochs=1, random_state=0).fit(blobs[0])
    assert_array_equal(tsne.model_.encoder.layers[0].kernel, trained.kernel)


@pytest.mark.parametrize("encoder", [None, keras.layers.Dense(2)])
def test_rows_far_from_zero_are_centred_before_they_are_rounded(blobs, encoder, tmp_path):
    rows = blobs[0].astype(float) + 1.7e9
    tsne = hk.ParametricTSNE(encoder=encoder, epochs=3, random_state=0).fit(rows[:200])
    assert accuracy(tsne, rows, blobs[1], 200) > 0.85
    tsne.save(tmp_path / "run")
    assert_allclose(hk.load(tmp_path / "run").transform(rows), tsne.transform(rows))
    served = tf.saved_model.load(tmp_path / "run/saved_model")
    assert_allclose(served.transform(rows)["points"], tsne.transform(rows), atol=1e-4)


def test_an_encoder_that_would_round_far_rows_away_is_refused(blobs):
    encoder = keras.Sequential([keras.layers.Rescaling(1, -1.7e9), keras.layers.Dense(2)])
    with pytest.raises(ValueError, match="rounds them to float32"):
        hk.ParametricTSNE(encoder=encoder).fit(blobs[0].astype(float) + 1.7e9)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("subclassed", "'Subclassed'.*`custom_objects`"), ("lambda", "Python lambda")],
)
def test_a_run_with_the_users_own_code_says_what_loading_needs(blobs, kind, cause, tmp_path):
    tsne = hk.ParametricTSNE(encoder=ENCODERS[kind](), epochs=1, random_state=0).fit(blobs[0])
    tsne.save(tmp_path / "run")
    with pytest.raises(ValueError, match=f"intact.*{cause}"):
        hk.load(tmp_path / "run")
    if kind == "subclassed":
        loaded = hk.load(tmp_path / "run", custom_objects={"Subclassed": Subclassed})
        assert_array_equal(loaded.transform(blobs[0]), tsne.embedding_)
