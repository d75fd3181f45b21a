"""A map's input rows: knowing them again, and storing them once for whoever asks for that."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf

from hypkeras.basics.threads import pieces
from hypkeras.neighbours.distance import as_metric
from hypkeras.neighbours.metric import dense
from hypkeras.serving.map_service import ROWS_KEY

VARIABLES = "saved_model/variables/variables"
_NUMBERS_AT_ONCE = 1 << 22


def checksum(rows: Any) -> str:
    """The same table has the same one, whether it is dense or sparse, in float32 or float64."""
    digest = hashlib.sha256(repr(rows.shape).encode())
    # Rows that are too wide to be searched densely are never made dense, so they need not match.
    if sp.issparse(rows) and not as_metric("euclidean").is_searched_densely(rows):  # type: ignore[attr-defined]
        rows = sp.csr_array(rows, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        for part in (rows.indptr, rows.indices):
            digest.update(part.astype(np.int64))
        rows = rows.data[:, None]
    for some in pieces(rows.shape[0], 1 + _NUMBERS_AT_ONCE // max(rows.shape[1], 1)):
        block = np.ascontiguousarray(dense(rows[some]), np.float32)
        digest.update((block + np.float32(0)).data)  # which turns -0.0 into 0.0
    return digest.hexdigest()


def write_apart(folder: Path, rows: Any) -> None:
    """For rows that no SavedModel can search, and so none holds."""
    if sp.issparse(rows):
        sp.save_npz(folder / "rows.npz", rows)
    else:
        np.savez_compressed(folder / "rows.npz", rows=rows)


def read(folder: Path, manifest: dict[str, Any]) -> Any:
    """The rows that a run stores outside its Keras model, or `None`."""
    if "rows.npz" in manifest["checksums"]:
        with np.load(folder / "rows.npz") as stored:
            return stored["rows"] if "rows" in stored else sp.load_npz(folder / "rows.npz")
    if manifest.get("keeps_rows") and (folder / f"{VARIABLES}.index").exists():
        try:  # this reads one array, which TensorFlow checks, and runs nothing
            return tf.train.load_variable(str((folder / VARIABLES).resolve()), ROWS_KEY)
        except (tf.errors.OpError, IndexError, RuntimeError) as error:
            raise ValueError(f"The run {folder} is damaged: its rows cannot be read.") from error
    return None
