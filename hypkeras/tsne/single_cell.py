from typing import Any

from hypkeras.files import annotated
from hypkeras.files.vector_table import Vectors
from hypkeras.neighbours.distance import as_metric
from hypkeras.tsne.estimator import MapEstimator
from hypkeras.tsne.nonparametric import TSNE

_GRAPH = "connectivities"


def graph_metric(vectors: Vectors) -> str | None:
    """The metric for one of an AnnData object's `obsp`, which are graphs and not vectors."""
    name = str(vectors.report.get("vectors"))
    if vectors.genes is None or name not in vectors.genes.obsp:
        return None
    return "affinity" if name.endswith(_GRAPH) else "precomputed"


def map_anndata(
    data: Any,
    estimator: MapEstimator | None = None,
    representation: str | None = None,
    key: str = "X_tsne",
    overwrite: bool = False,
) -> MapEstimator:
    """Map an AnnData object, write the map into it, and return the fitted estimator.

    Args:
        data: The AnnData object.
        estimator: By default `TSNE(random_state=0)`.
        representation: `"X"`, a key of `obsm`, or scanpy's neighbour graph, `"connectivities"`.
            By default `"X_pca"` if there is one, or else that graph, or else `"X"`.
        key: The map `(cells, n_components)` goes to `data.obsm[key]`.
        overwrite: Replace what is there.
    """
    if key in data.obsm and not overwrite:
        raise ValueError(f"`obsm` already holds {key!r}. Choose another `key`, or set `overwrite`.")
    if representation is None and "X_pca" not in data.obsm and _GRAPH in data.obsp:
        representation = _GRAPH
    vectors = annotated.extract(data, representation)
    metric = graph_metric(vectors)
    if estimator is None:
        estimator = TSNE(metric=metric or "euclidean", random_state=0)
    elif metric and not as_metric(estimator.metric).takes_distances:
        raise ValueError(
            f"{representation!r} is a graph, so the estimator needs metric={metric!r}."
        )
    data.obsm[key] = estimator.fit(vectors).embedding_
    return estimator
