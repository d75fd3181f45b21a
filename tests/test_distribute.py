import json
import socket
from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import pytest
import tensorflow as tf
from scipy.spatial.distance import pdist

import hypkeras as hk


@pytest.fixture(scope="module")
def alone(karate, blobs):
    tsne = hk.ParametricTSNE(encoder=keras.layers.Dense(2), epochs=1, random_state=0)
    results = {"parametric": tsne.fit_transform(blobs[0])}
    for method in ("walks", "edges", "paper"):
        results[method] = hk.embed_graph(
            karate, 4, method, epochs=1, learning_rate=0.1, verbose=0
        ).tangent
    return results


def assert_trains_as_one_does(results, alone):
    assert results["replicas"] == 2
    for name, points in alone.items():
        agreement = np.corrcoef(pdist(points), pdist(results[name]["points"]))[0, 1]
        assert agreement > 0.97, name


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


def test_maps_pictures_and_runs_work_inside_a_scope(blobs, flat_map, karate, tmp_path):
    with tf.distribute.MirroredStrategy(["CPU:0"]).scope():
        tsne = hk.TSNE(random_state=0).fit(blobs[0])
        tsne.save(tmp_path / "map")
        placed = hk.load(tmp_path / "map", rows=blobs[0]).transform(blobs[0][:5])
        embedding = hk.embed_graph(karate, dim=4, epochs=1, verbose=0)
        embedding.plot()
        embedding.save(tmp_path / "graph")
        assert hk.load(tmp_path / "graph").nearest(0) == embedding.nearest(0)
        with pytest.raises(ValueError, match="cannot be shared out"):
            hk.models.TSNEModel(10).compile()
    assert np.array_equal(tsne.embedding_, flat_map.embedding_)
    assert np.allclose(placed, flat_map.embedding_[:5], atol=1e-4)


def test_mirrored_devices(python, alone):
    assert_trains_as_one_does(json.loads(python("tests/worker.py")), alone)


def test_two_workers_end_with_identical_weights(python, alone):
    cluster = {"worker": [free_address(), free_address()]}

    def work(index):
        config = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
        return json.loads(python("tests/worker.py", TF_CONFIG=config, no_proxy="127.0.0.1"))

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(work, range(2))
    assert first.pop("first_walk") != second.pop("first_walk")
    assert first == second
    assert_trains_as_one_does(first, alone)
    assert first["walks"]["steps"] == 75  # half of an epoch
