"""`read_vectors`: a table of vectors, with its ids and labels, from a file."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.checks import check_finite
from hypkeras.files import annotated, word2vec
from hypkeras.files.recipe import Recipe
from hypkeras.files.source import Source, reading
from hypkeras.files.table import TableOptions, from_frame, only_one, read_table, warn_of
from hypkeras.files.unread import refuse_unread
from hypkeras.files.vector_table import Choice, Vectors, from_table, prepared

_ARRAYS = rb"(?s)\A(\x93NUMPY|PK\x03\x04.{26}\w+\.npy)"


def read_vectors(
    path: str | os.PathLike | pd.DataFrame,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Sequence[str] | None = None,
    include: Sequence[str] | None = None,
    scale: bool | None = None,
    like: Recipe | None = None,
    names: str | os.PathLike | None = None,
    key: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    comments: str | None = None,
    decimal: str | None = None,
) -> Vectors:
    """Read a table, ready to map: gaps are filled and, where units differ, columns are scaled.

    It takes delimited text, .xlsx, Parquet, JSON Lines, word2vec text, .npy, .npz and .h5ad.
    docs/files.md has the rules, and the result's `describe()` says what was done.

    Args:
        path: The file, `"-"` for standard input, or a DataFrame.
        id: The column that names the rows, by title or by number from 1.
        label: The column, array or `obs` entry to colour by. It is not part of the vectors.
        ignore: Columns to drop.
        include: Columns to map that otherwise would not be, such as categories.
        scale: Whether to give each column mean 0 and standard deviation 1.
        like: The `recipe` of an earlier table, whose columns, filling and scaling to use.
        names: A file that names the rows, one on each line.
        key: Which array of a .npz, sheet of a .xlsx or representation of a .h5ad to map.
        header, delimiter, comments, decimal: As in `read_graph`.
    """
    ignore, include = ([one] if isinstance(one, str) else one or () for one in (ignore, include))
    choice = Choice(id=id, label=label, ignore=ignore, include=include, scale=scale, like=like)
    options = TableOptions(
        header=header, delimiter=delimiter, comments=comments, decimal=decimal, key=key
    )
    if isinstance(path, pd.DataFrame):
        vectors, name = from_table(from_frame(path), choice), "The table"
    else:
        with reading(path) as source:
            vectors, name = _read(source, choice, options), source.name
        given = {option: value for option, value in vars(options).items() if value is not None}
        vectors.report = {"file": name, "options": given, **vectors.report}
    if names is not None:
        vectors.names = _read_names(names, vectors)
    vectors.report["shape"] = list(vectors.data.shape)
    warn_of(vectors.report.get("skipped", {}), name)
    return vectors


def read_lines(path: str | os.PathLike) -> list[str]:
    with reading(path) as source:
        return [line.strip() for line in source.text().split("\n") if line.strip()]


def _read(source: Source, choice: Choice, options: TableOptions) -> Vectors:
    refuse_unread(source)
    if source.beginning.startswith(b"%%MatrixMarket"):
        raise ValueError(
            "It is a Matrix Market file, such as a 10x matrix, which does not say whether its rows "
            "or its columns are the points. Save it as .h5ad, or as .npz with a row for each point."
        )
    is_arrays = re.match(_ARRAYS, source.beginning)
    is_words = options.delimiter is None and word2vec.is_word2vec(source)
    if not (is_arrays or is_words or source.suffix == ".h5ad"):
        return from_table(read_table(source, options), choice)
    if choice.id or choice.ignore or choice.include:
        raise ValueError("It has no titled columns for --id, --ignore or --include to choose.")
    if is_arrays:
        return _prepared(_from_arrays(source, options.key, choice.label), choice)
    if is_words:
        vectors = word2vec.read(source)
    else:
        vectors = annotated.extract(annotated.read(source), options.key, choice.label)
    return _prepared(vectors, replace(choice, scale=bool(choice.scale)))


def _prepared(vectors: Vectors, choice: Choice) -> Vectors:
    if sp.issparse(vectors.data):
        if choice.scale or (choice.like and choice.like.scale):
            raise ValueError("Scaling would make its sparse rows dense. Do without it.")
        check_finite(vectors.data)
        return vectors
    if vectors.data.dtype.kind == "f" and np.isnan(vectors.data).all(axis=1).any():
        raise ValueError(f"Row {np.isnan(vectors.data).all(axis=1).argmax()} is all NaN.")
    ready = prepared(vectors.data, choice.like or Recipe(), choice)
    return replace(
        vectors, data=ready.data, recipe=ready.recipe, report=vectors.report | ready.report
    )


def _from_arrays(source: Source, key: str | None, label: str | None) -> Vectors:
    with source.open() as file:
        stored: Any = np.load(file)  # refuses pickles
        if isinstance(stored, np.ndarray):
            stored = {"array": stored}
        elif {"format", "shape", "data"} <= set(stored):
            file.seek(0)
            stored = {"matrix": sp.csr_array(sp.load_npz(file))}
        arrays = dict(stored)
    tables = [name for name, one in arrays.items() if one.ndim > 1 and one.dtype.kind in "biuf"]
    data = arrays[key := only_one(tables, key, "table of numbers")]
    data = data.reshape(data.shape[0], -1)
    fitting = [name for name, one in arrays.items() if one.shape == data.shape[:1]]
    ids = next((name for name in ("names", "ids") if name in fitting), None)
    if label is None:
        label = next((name for name in ("y", "labels", "label") if name in fitting), None)
    others = {name: arrays[name] for name in fitting if name != ids}
    return Vectors(
        data,
        names=None if ids is None else arrays[ids].tolist(),
        labels=None if label is None else arrays[only_one(fitting, label, "array of labels")],
        attributes=pd.DataFrame(others) if others else None,
        report={"vectors": key if len(arrays) > 1 else None, "id": ids, "label": label},
    )


def _read_names(path: str | os.PathLike, vectors: Vectors) -> list[str]:
    lines = read_lines(path)
    is_kept = vectors.is_kept
    if len(lines) != len(is_kept):
        raise ValueError(f"{path} has {len(lines):,} names for {len(is_kept):,} rows.")
    return [line for line, kept in zip(lines, is_kept, strict=True) if kept]
