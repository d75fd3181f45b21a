from __future__ import annotations

from typing import Any

from hypkeras.files import annotated
from hypkeras.tsne.estimator import MapEstimator
from hypkeras.tsne.nonparametric import TSNE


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
        representation: `"X"` or a key of `obsm`. By default `"X_pca"` if there is one.
        key: The map `(cells, n_components)` goes to `data.obsm[key]`.
        overwrite: Replace what is there.
    """
    if key in data.obsm and not overwrite:
        raise ValueError(f"`obsm` already holds {key!r}. Choose another `key`, or set `overwrite`.")
    estimator = TSNE(random_state=0) if estimator is None else estimator
    data.obsm[key] = estimator.fit(annotated.extract(data, representation)[0]).embedding_
    return estimator
