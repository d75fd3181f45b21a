import json

import numpy as np
from numpy.testing import assert_allclose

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
