"""The DeepWalk baseline of the recipes and benchmarks: gensim's skip-gram on our walks."""

import tempfile
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

from hypkeras.data.walk_pairs import draw_walks
from hypkeras.graphs.walker import Walker

# Walks from each node, their length, the window, and the epochs.
PAPERS, WELL_TRAINED = (1, 10, 5, 5), (10, 80, 10, 1)


def write_walks(graph, path, walks, length, seed=0):
    """For one seed, these are the walks of `hypkeras.data.walk_pairs`."""
    with path.open("w") as file:
        for nodes, _ in draw_walks(Walker(graph.adjacency), length, walks, seed):
            np.savetxt(file, nodes, "%d")
    return path


def skip_gram(corpus, count, dim, window, epochs=1, **options):
    settings = {"vector_size": dim, "window": window, "epochs": epochs, **options}
    model = Word2Vec(corpus_file=str(corpus), sg=1, negative=5, min_count=0, workers=2, **settings)
    return model.wv[[str(row) for row in range(count)]]


def deepwalk(graph, dim, protocol, **options):
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_walks(graph, Path(folder) / "walks", *protocol[:2])
        return skip_gram(corpus, len(graph.nodes), dim, *protocol[2:], **options)
