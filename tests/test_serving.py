import json

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import hypkeras as hk

SERVER = """
import json, sys
sys.modules["hypkeras"] = None
import numpy as np, tensorflow as tf

names, rows = tf.constant(["nab", "nobody"]), tf.constant(np.load("rows.npy"))
graph, *maps = [tf.saved_model.load(name) for name in ("graph", "0", "1", "2")]
answers = [
    graph.signatures["embed"](nodes=names),
    graph.signatures["distance"](a=names, b=tf.constant(["n", "n"])),
    graph.signatures["nearest"](nodes=names, k=tf.constant(3)),
    *(one.signatures["transform"](x=rows) for one in maps),
]
plain = tf.nest.map_structure(lambda tensor: tensor.numpy().tolist(), answers)
print(json.dumps(plain, default=bytes.decode))
"""


def test_exports_answer_with_tensorflow_alone(
    taxonomy, flat_map, disk_map, parametric, blobs, python, tmp_path
):
    maps, rows = [flat_map, disk_map, parametric], blobs[0][:9] + np.float32(0.3)
    taxonomy.model.export(tmp_path / "graph")
    for number, one in enumerate(maps):
        one.model_.export(tmp_path / str(number))
    np.save(tmp_path / "rows.npy", rows)
    embed, distance, nearest, *placed = json.loads(python("-c", SERVER, cwd=tmp_path))

    row = taxonomy.nodes.index("nab")
    assert embed["known"] == [True, False]
    for name in ("radius", "direction", "poincare"):
        assert_allclose(embed[name][0], getattr(taxonomy, name)[row])
    assert_allclose(distance["distance"], [taxonomy.distance("nab", "n"), np.inf])
    assert nearest["nodes"] == [[node for node, _ in taxonomy.nearest("nab", 3)], [""] * 3]
    for answer, one in zip(placed, maps, strict=True):
        assert_allclose(answer["points"], one.transform(rows), atol=1e-4)


def test_nearest_takes_a_k_for_each_row(club, tmp_path):
    club.model.export(tmp_path)
    nearest = tf.saved_model.load(tmp_path).signatures["nearest"]
    answer = nearest(nodes=tf.constant(["0", "33"]), k=tf.constant([3, 2]))
    first, second = ([str(node).encode() for node, _ in one] for one in club.nearest([0, 33], 3))
    assert answer["nodes"].numpy().tolist() == [first, [*second[:2], b""]]


@pytest.mark.parametrize(
    ("metric", "convert"),
    [
        ("euclidean", lambda rows: rows.astype(float) + 1e8),
        ("manhattan", lambda rows: rows.astype(float) + 1e8),
        ("cosine", lambda rows: rows),
        ("poincare", lambda rows: rows / 40),
        ("tangent", lambda rows: rows.astype(float)),
        ("precomputed", lambda rows: cdist(rows, rows[:250]).astype("f4")),
    ],
)
def test_a_map_serves_every_fast_metric_as_it_transforms(blobs, metric, convert, tmp_path):
    old, new = np.split(convert(blobs[0]), [250])
    tsne = hk.TSNE(metric=metric, max_iter=50, random_state=0).fit(old)
    tsne.model_.export(tmp_path)
    served = tf.saved_model.load(tmp_path).signatures["transform"](x=tf.constant(new))
    assert_allclose(served["points"], tsne.transform(new), atol=1e-3)


def test_export_refuses_what_it_would_ignore(club, tmp_path):
    with pytest.raises(TypeError, match="input_signature"):
        club.model.export(tmp_path, input_signature=[])
    with pytest.raises(ValueError, match="`format`"):
        club.model.export(tmp_path, format="onnx")
