import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

import hypkeras as hk


def accuracy(tsne, rows, classes, cut):
    neighbours = KNeighborsClassifier().fit(tsne.embedding_, classes[:cut])
    return neighbours.score(tsne.transform(rows[cut:]), classes[cut:])


@pytest.mark.parametrize(("shape", "geometry"), [((64,), "hyperbolic"), ((8, 8), "euclidean")])
def test_unseen_rows_join_their_class(digits, shape, geometry):
    rows = digits[0].reshape(-1, *shape)
    tsne = hk.ParametricTSNE(geometry=geometry, random_state=0).fit(rows[:1400])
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
