"""AnnData objects and .h5ad files, which need the optional `anndata` package."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp


def read(path: Path) -> Any:
    try:
        import anndata
    except ImportError:
        raise ValueError(
            "Reading .h5ad needs the anndata package: install the extra [anndata]."
        ) from None
    return anndata.read_h5ad(path)


def extract(annotated: Any, representation: str | None, label: str | None = None) -> tuple:
    """The fields of `Vectors`, from `X_pca` if there is one and none is asked for, else `X`."""
    representation = representation or ("X_pca" if "X_pca" in annotated.obsm else "X")
    available = ["X"] * (annotated.X is not None) + list(annotated.obsm)
    if representation not in available:
        raise ValueError(f"There is no representation {representation!r}, only {available}.")
    if label is not None and label not in annotated.obs:
        raise ValueError(f"`obs` has no column {label!r}, only {list(annotated.obs)}.")
    data = annotated.X if representation == "X" else annotated.obsm[representation]
    return (
        sp.csr_array(data) if sp.issparse(data) else np.asarray(data),
        annotated.obs_names.tolist(),
        None if label is None else annotated.obs[label].to_numpy(),
        {"vectors": representation, "label": label},
    )
