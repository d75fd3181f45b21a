"""The other tools. These functions run in the peers' own environment, which has no hypkeras."""

import importlib

import numpy as np
import scipy.sparse as sp

from benchmarks.measuring import fastest, timed


def skip_gram(corpus, count, dims, window, epochs):
    """gensim's vectors and seconds, for each of the dimensions."""
    from gensim.models import Word2Vec

    results = []
    for dim in dims:
        settings = {"vector_size": dim, "window": window, "epochs": epochs, "corpus_file": corpus}
        model, seconds = timed(Word2Vec, sg=1, negative=5, min_count=0, workers=2, **settings)
        results.append((model.wv[[str(row) for row in range(count)]], seconds))
    return results


def prone(adjacency, dim, calls):
    """The vectors, and the best seconds after a first call that compiles."""
    from nodevectors import ProNE

    embed = ProNE(n_components=dim, verbose=False).fit_transform
    path = sp.diags_array([1, 1], offsets=[-1, 1], shape=(500, 500), dtype=adjacency.dtype)
    embed(sp.csr_matrix(path))
    return fastest(calls, embed, sp.csr_matrix(adjacency))


def poincare(adjacency, dim, epochs):
    from gensim.models.poincare import PoincareModel

    arcs = list(zip(*adjacency.nonzero(), strict=True))
    model = PoincareModel(arcs, size=dim)
    seconds = timed(model.train, epochs)[1]
    return np.array([model.kv[node] for node in range(adjacency.shape[0])]), seconds


def weighted_embedding(adjacency, dim):
    """WEmbed's points and weights, which are `dim` numbers a node together, and its seconds."""
    import wembed

    edges = np.column_stack(sp.triu(adjacency).nonzero()).tolist()
    options = wembed.Options()
    options.embeddingDimension = dim - 1
    wembed.setSeed(0)
    graph = wembed.graphFromEdges([wembed.Edge(*edge) for edge in edges])
    embedder = wembed.createEmbedder(graph, options)
    seconds = timed(embedder.calculateEmbedding)[1]
    return np.array(embedder.getCoordinates()), np.array(embedder.getWeights()), seconds


def tsne(module, settings, data, calls):
    """The last map by the `TSNE` of a module, and the seconds of each call."""
    estimator = importlib.import_module(module).TSNE
    results = [timed(estimator(**settings).fit_transform, data) for _ in range(calls)]
    return np.array(results[-1][0]), [seconds for _, seconds in results]


def open_tsne_transform(old, points, new):
    """The given map, which openTSNE shifts; where it puts the new rows; and its seconds."""
    import openTSNE

    affinities = openTSNE.affinity.PerplexityBasedNN(old, n_jobs=2)
    fitted = openTSNE.TSNEEmbedding(points.astype(float), affinities, n_jobs=2)
    placed, seconds = fastest(2, fitted.transform, new)
    return np.array(fitted), np.array(placed), seconds
