import numpy as np
import pytest
from numpy.testing import assert_allclose

from hypkeras import geometry
from hypkeras.basics.labels import as_labels
from hypkeras.plots import Scene, draw


def test_the_disk_has_geodesics_a_legend_and_named_hubs(club):
    (axes,) = club.plot().axes
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["Mr. Hi", "Officer"]
    assert {"0", "33"} <= {text.get_text() for text in axes.texts}
    curves = geometry.from_poincare(np.array(axes.collections[0].get_segments())).numpy()
    lengths = geometry.distance(curves[:, 1:], curves[:, :-1]).numpy().sum(axis=1)
    assert len(curves) == 78
    assert_allclose(lengths, geometry.distance(curves[:, 0], curves[:, -1]), rtol=1e-6)


def test_amounts_get_a_colour_bar(flat_map, blobs):
    assert len(flat_map.plot(blobs[0][:, 0]).axes) == 2
    with pytest.raises(ValueError, match="5 labels for 300 rows"):
        flat_map.plot(range(5))


def test_a_crowd_becomes_an_image_that_keeps_its_colours():
    points = np.random.default_rng(0).uniform(-1, 1, (200_000, 2))
    labels = as_labels(points[:, 0] > 0, len(points))
    image = draw(Scene(points, "euclidean", labels=labels)).axes[0].images[0].get_array()
    left, right = (
        image[400:600, 100:400].mean(axis=(0, 1)),
        image[400:600, 600:900].mean(axis=(0, 1)),
    )
    assert left[2] > left[0]  # blue
    assert right[0] > right[2]  # orange
