"""The DeepWalk baseline: gensim's skip-gram on our walks, which are not timed."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import peers
from benchmarks.measuring import by_peer
from hypkeras.data.walk_pairs import draw_walks
from hypkeras.graphs.walker import Walker


class Protocol(NamedTuple):
    walks: int
    length: int
    window: int
    epochs: int = 1


PAPERS = Protocol(walks=1, length=10, window=5, epochs=5)
WELL_TRAINED = Protocol(walks=10, length=80, window=10)


def deepwalk(graph, dims, protocol):
    """Vectors and seconds for each dimension, on the walks of `hk.data.walk_pairs(seed=0)`."""
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "walks"
        with corpus.open("w") as file:
            for nodes, _ in draw_walks(Walker(graph.adjacency), protocol.length, protocol.walks, 0):
                np.savetxt(file, nodes, "%d")
        job = str(corpus), len(graph.nodes), dims, protocol.window, protocol.epochs
        return by_peer(peers.skip_gram, *job)
