"""AnnData objects and .h5ad files, which need the optional `anndata` package."""

from typing import Any

import h5py
import numpy as np
import scipy.sparse as sp

from hypkeras.files.source import Source
from hypkeras.files.vector_table import Vectors


def read(source: Source) -> Any:
    try:
        import anndata
    except ImportError:
        raise ValueError(
            "Reading .h5ad needs the anndata package: install the extra [anndata]."
        ) from None
    if source.path.suffix.lower() == ".h5ad":
        return anndata.read_h5ad(source.path)
    with source.open() as file, h5py.File(file) as stored:
        return anndata.io.read_elem(stored)


def extract(annotated: Any, representation: str | None, label: str | None = None) -> Vectors:
    """From `X_pca` if there is one and no `representation` is asked for, else from `X`."""
    representation = representation or ("X_pca" if "X_pca" in annotated.obsm else "X")
    available = {**annotated.obsp, **annotated.obsm}
    if annotated.X is not None:
        available["X"] = annotated.X
    if representation not in available:
        raise ValueError(f"There is no representation {representation!r}, only {list(available)}.")
    data = available[representation]
    return Vectors(
        sp.csr_array(data) if sp.issparse(data) else np.asarray(data),
        names=annotated.obs_names.tolist(),
        labels=None if label is None else column(annotated, label),
        attributes=annotated.obs.reset_index(drop=True) if annotated.obs.shape[1] else None,
        report={"vectors": representation, "label": label},
        genes=annotated,
    )


def column(annotated: Any, name: str) -> np.ndarray:
    """A column of `obs`, or a gene's expression."""
    if name in annotated.obs:
        return annotated.obs[name].to_numpy()
    for genes in (annotated.raw, annotated):  # scanpy keeps the unscaled values in `raw`
        if genes is not None and name in genes.var_names:
            values = genes.X[:, [genes.var_names.get_loc(name)]]
            return np.ravel(values.toarray() if sp.issparse(values) else values).astype(float)
    raise ValueError(f"There is no gene {name!r}, and `obs` has only {list(annotated.obs)}.")
