import io
import warnings

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from numpy.testing import assert_allclose

import hypkeras as hk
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


def test_a_name_in_another_script_gets_a_font_that_has_it_or_a_warning():
    def picture(name):
        labels = hk.basics.labels.as_labels([name, name], 2)
        return hk.plots.draw(hk.plots.Scene(np.eye(2), labels=labels))

    with pytest.warns(UserWarning, match="No installed font has"):
        picture("\U00017000")  # Tangut
    fonts = map(FT2Font, font_manager.findSystemFonts())
    if not any(font.get_char_index(ord("東")) for font in fonts):
        pytest.skip("needs a font for Chinese")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        picture("東京").savefig(io.BytesIO())


def test_a_very_large_network_is_coloured_by_degree(karate, monkeypatch):
    embedding = hk.embed_graph(karate, epochs=0, verbose=0)
    assert embedding.scene().labels_title == "community"
    monkeypatch.setattr("hypkeras.graph_embedding.pictures._MOST_EDGES_FOR_COMMUNITIES", 77)
    scene = embedding.scene(with_columns=True)
    assert (scene.labels_title, list(scene.columns)) == ("degree", ["degree", "radius", "club"])
