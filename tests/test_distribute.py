import json
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import hypkeras as hk


@pytest.fixture(scope="module")
def alone(karate, blobs):
    results = {"parametric": hk.ParametricTSNE(epochs=2, random_state=0).fit_transform(blobs[0])}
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


def test_mirrored_devices(python, alone):
    assert_trains_as_one_does(json.loads(python("tests/worker.py")), alone)


def test_two_workers_end_with_identical_weights(python, alone):
    cluster = {"worker": [free_address(), free_address()]}

    def work(index):
        config = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
        return json.loads(python("tests/worker.py", TF_CONFIG=config, no_proxy="127.0.0.1"))

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(work, range(2))
    assert first == second
    assert_trains_as_one_does(first, alone)
