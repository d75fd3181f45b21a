"""`read_vectors`: a table of vectors, with its ids and labels, from a file."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.checks import check_finite
from hypkeras.files import annotated
from hypkeras.files.text import naming, open_bytes, read_text, suffix
from hypkeras.files.vector_table import Choice, from_frame, from_text


@dataclass
class Vectors:
    """`data` has a row for each point. `names` and `labels`, if there are any, do too."""

    data: Any
    names: list[Any] | None = None
    labels: Any = None
    report: dict[str, Any] = field(default_factory=dict)
    columns: list[str] | None = None

    def describe(self) -> str:
        parts = [f"{self.data.shape[0]:,} rows of {self.data.shape[1]:,} numbers"]
        uses = {
            "vectors": "vectors from",
            "id": "ids from",
            "label": "labels from",
            "ignored": "left out",
        }
        parts += [
            f"{text} {self.report[key]!r}" for key, text in uses.items() if self.report.get(key)
        ]
        return "; ".join(parts)


def read_vectors(
    path: str | os.PathLike,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: list[str] | None = None,
    key: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
) -> Vectors:
    """Read delimited text, .xlsx, Parquet, .npy, .npz or .h5ad. docs/files.md has the rules.

    Args:
        path: The file. The result's `data` is `(rows, columns)`.
        header, delimiter: As in `read_graph`.
        id: The column that names the rows, by title or by number from 1.
        label: The column, array or `obs` entry to colour by. It is not part of the vectors.
        ignore: Other columns to leave out.
        key: Which array of a .npz, sheet of a .xlsx or representation of a .h5ad to map.
    """
    path, choice = Path(path), Choice(id, label, ignore or [])
    kind = suffix(path)
    with naming(path):
        if kind in (".npy", ".npz", ".h5ad") and (id or ignore):
            raise ValueError("It has no titled columns for --id or --ignore to choose.")
        if kind == ".h5ad":
            vectors = Vectors(*annotated.extract(annotated.read(path), key, label))
        elif kind in (".npy", ".npz"):
            vectors = _from_arrays(path, key, label)
        elif kind == ".xlsx":
            with open_bytes(path) as file:
                sheets = pd.ExcelFile(file, engine="openpyxl")
                key = _only(sheets.sheet_names, key, "sheet")
                cells = sheets.parse(key, header=None, dtype=str, na_filter=False)
            text = cells.to_csv(sep="\t", header=False, index=False)
            vectors = Vectors(*from_text(text, choice, header, "\t"))
        elif kind == ".parquet":
            with open_bytes(path) as file:
                vectors = Vectors(*from_frame(pd.read_parquet(file), choice))
        else:
            vectors = Vectors(*from_text(read_text(path), choice, header, delimiter))
        check_finite(vectors.data)
    vectors.report = {"file": path.name, "shape": list(vectors.data.shape), **vectors.report}
    return vectors


def frame_vectors(frame: pd.DataFrame) -> Vectors:
    return Vectors(*from_frame(frame, Choice(None, None, [])))


def _from_arrays(path: Path, key: str | None, label: str | None) -> Vectors:
    with open_bytes(path) as file:
        stored = np.load(file)  # refuses pickles
        if isinstance(stored, np.ndarray):
            stored = {"array": stored}
        elif {"format", "shape", "data"} <= set(stored):
            file.seek(0)
            stored = {"matrix": sp.csr_array(sp.load_npz(file))}
        arrays = dict(stored)
    tables = [name for name, one in arrays.items() if one.ndim > 1 and one.dtype.kind in "biuf"]
    data = arrays[key := _only(tables, key, "table of numbers")]
    data = data.reshape(data.shape[0], -1)
    fitting = [name for name, one in arrays.items() if one.shape == data.shape[:1]]
    if label is None:
        label = next((name for name in ("y", "labels", "label") if name in fitting), None)
    labels = None if label is None else arrays[_only(fitting, label, "array of labels")]
    return Vectors(
        data, None, labels, {"vectors": key if len(arrays) > 1 else None, "label": label}
    )


def _only(names: list[str], chosen: str | None, what: str) -> str:
    if chosen is None and len(names) > 1:
        raise ValueError(f"It has more than one {what}. Choose from {names} with --key.")
    if not names or chosen not in (None, *names):
        raise ValueError(f"It has no {what}" + (f" {chosen!r}, only {names}." if chosen else "."))
    return chosen or names[0]
