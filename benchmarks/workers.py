"""`walks` under `MultiWorkerMirroredStrategy`: local processes, with one core each."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measuring import apart, row, table, timed


def work():
    """The seconds of a second call, and its micro-F1."""
    import tensorflow as tf

    strategy = tf.distribute.MultiWorkerMirroredStrategy()

    import hypkeras as hk
    from benchmarks.inputs import graph
    from benchmarks.walks import score

    with strategy.scope():
        dblp = graph("dblp")
        hk.embed_graph(graph("cora"), 16, verbose=0)
        embedding, seconds = timed(hk.embed_graph, dblp, 16, verbose=0)
    return seconds, score("dblp", embedding.tangent)["micro_f1"]


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


def slowest_of(count):
    cores = sorted(os.sched_getaffinity(0))
    cluster = {"worker": [free_address() for _ in range(count)]}

    def start(index):
        config = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
        # This pins the calling thread alone, whose new process inherits its core.
        os.sched_setaffinity(0, [cores[index]])
        return apart(work, TF_CONFIG=config, no_proxy="127.0.0.1")[0]

    with ThreadPoolExecutor() as pool:
        return max(pool.map(start, range(count)))


def one_and_two():
    table("Workers on com-DBLP, 16 dimensions", "Seconds", "Micro-F1")
    for count in (1, 2):
        row(count, *slowest_of(count))


PARTS = (one_and_two,)
