"""Maps into the disk, beside our flat map and scikit-learn's."""

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.stats import spearmanr
from sklearn import manifold

import hypkeras as hk
from benchmarks.inputs import VECTORS, graph, vectors
from benchmarks.measuring import row, table, timed
from hypkeras.neighbours.distance import as_metric

METRICS = {"euclidean": "euclidean", "hyperbolic": "poincare"}


def recall(data, points, geometry, metric="euclidean"):
    quality = hk.evaluation.map_quality(data, points, metric=metric, geometry=geometry)
    return quality.overall["recall"]


def mapped(data, geometry, **options):
    return timed(hk.TSNE(geometry=geometry, random_state=0, **options).fit_transform, data)


def beside_flat():
    table("MNIST rows", "Geometry", "Seconds", "10-NN recall")
    data = vectors("mnist")[0]
    mapped(data[:500], "hyperbolic")  # loads the compiled loops
    for count in (10_000, 70_000):
        for geometry in METRICS:
            points, seconds = mapped(data[:count], geometry)
            row(count, geometry, seconds, recall(data[:count], points, geometry))


def far_distances():
    table("Rank correlation", "Flat", "Disk", "Flat, global_weight=2", "Disk, global_weight=0")
    myeloid = hk.read_vectors(VECTORS / "myeloid_progenitors/MyeloidProgenitors.csv").data
    tree = shortest_path(graph("disease").adjacency, unweighted=True)
    for name, data, metric in [("tree", tree, "precomputed"), ("myeloid", myeloid, "euclidean")]:
        pairs, scores = np.triu_indices(len(data), 1), []
        true = as_metric(metric).comparison(data)(slice(None), slice(None))[pairs]
        for geometry, weight in zip([*METRICS] * 2, (None, None, 2, 0), strict=True):
            points = mapped(data, geometry, metric=metric, global_weight=weight)[0]
            shown = as_metric(METRICS[geometry]).comparison(points)(slice(None), slice(None))
            scores.append(spearmanr(true, shown[pairs]).statistic)
        row(name, *scores)


def mammals():
    table("Mammals, 10 dimensions to 2", "Hyperbolic 10-NN recall")
    source = hk.embed_graph(graph("mammals"), 10, "edges", verbose=0)
    ours = mapped(source, "hyperbolic")[0]
    row("hypkeras", recall(source.tangent, ours, "hyperbolic", "tangent"))
    theirs = manifold.TSNE(random_state=0).fit_transform(source.poincare)
    row("scikit-learn", recall(source.tangent, theirs, "euclidean", "tangent"))


PARTS = beside_flat, far_distances, mammals
