"""Labels from a file or from a node attribute."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.basics.labels import Labels, as_labels, labels_by_name
from hypkeras.basics.names import NodeIndex
from hypkeras.files.columns import ID_TITLES, LABEL_TITLES, choose_column, find_column
from hypkeras.files.layout import find_layout
from hypkeras.files.text import Rows, is_number, naming, open_bytes, read_rows, suffix, typed
from hypkeras.graphs.graph import Graph


def graph_labels(labels: Any, graph: Graph, column: str | None = None) -> Labels:
    """From a node attribute's name, a file, a mapping by name, or a sequence in row order."""
    index = NodeIndex(graph.nodes)
    if isinstance(labels, str) and labels in graph.attributes:
        labels = graph.attributes[labels]
    elif isinstance(labels, str | os.PathLike):
        if not Path(labels).exists():
            raise ValueError(
                f"The labels {os.fspath(labels)!r} are neither a file nor a node attribute. "
                f"The graph's attributes are {sorted(graph.attributes)}."
            )
        return read_labels(labels, index, column)
    return as_labels(labels, len(graph.nodes), index)


def read_labels(
    path: str | os.PathLike, index: NodeIndex, column: str | None = None, in_order: bool = False
) -> Labels:
    """Rows of `name label [label ...]`, matched by name.

    A file without names gives node `i` its entry `i`, or with `in_order` gives it to row `i`.
    """
    path, count = Path(path), len(index.names)
    with naming(path):
        if suffix(path) == ".npy":
            with open_bytes(path) as file:
                values = np.load(file)
            return as_labels(values if in_order else dict(enumerate(values.tolist())), count, index)

        def is_header(row: list[str]) -> bool:
            titled = all(
                find_column(row, titles) is not None for titles in (ID_TITLES, LABEL_TITLES)
            )
            return titled or str(column).lower() in map(str.lower, row)

        rows = read_rows(path)
        if in_order and (rows.widths.min() == 1 or (rows.delimiter == " " and len(rows) > 0)):
            lone = read_rows(path, "\t")
            if rows.widths.min() == 1 or (index.find(rows.column(0).to_pylist()) < 0).all():
                return as_labels(typed(lone[int(len(lone) == count + 1) :].column(0), True), count)
        layout = find_layout(rows, is_header)
        body, titles = layout.body, layout.titles
        if titles is None and _looks_titled(body, index):
            body, titles = body[1:], body.row(0)
        if len(body) == 0 or body.widths.max() < 2:
            raise ValueError("Each row needs a name and then a label.")
        if column is None and (titles is None or len(titles) == 2 < body.widths.max()):
            return _every_cell(body, index)
        name_at, label_at = _choose_columns(titles or layout.columns, column)
        names = body.column(name_at).to_pylist()
        return labels_by_name(names, typed(body.column(label_at), fractions=True), index)


def _looks_titled(body: Rows, index: NodeIndex) -> bool:
    """A first row that is about no node, in words that never come up again."""
    first = body.row(0)
    if index.find(first[:1])[0] >= 0 or any(map(is_number, first)):
        return False
    rest = body[1:].cells.flatten()
    return not pc.any(pc.is_in(rest, pa.array([cell for cell in first if cell], rest.type))).as_py()


def _choose_columns(titles: list, column: str | None) -> tuple[int, int]:
    name_at = find_column(titles, ID_TITLES) or 0
    others = [at for at in range(len(titles)) if at != name_at]
    if column is not None:
        return name_at, choose_column(titles, column)
    found = [at for at in others if find_column([titles[at]], LABEL_TITLES) == 0]
    if len(others) > 1 and len(found) != 1:
        raise ValueError(f"Choose the labels' column from {titles} with --label-column.")
    return name_at, (found or others)[0]


def _every_cell(body: Rows, index: NodeIndex) -> Labels:
    owner = pc.list_parent_indices(body.cells).to_numpy()
    later = np.diff(owner, prepend=-1) == 0
    cells = body.cells.flatten()
    names = np.array(cells.filter(~later).to_pylist(), object)[np.cumsum(~later) - 1]
    labels = labels_by_name(names[later], typed(cells.filter(later), fractions=True), index)
    several = np.diff(labels.members.indptr) > 1
    if several.any() and labels.classes.dtype.kind == "f":
        raise body.error(0, "no header says which column holds the labels. Give --label-column.")
    if body.delimiter == " " and labels.classes.dtype.kind == "U" and several.any():
        sets = pd.Series(map(tuple, labels.members.T.tolil().rows))
        if (twins := labels.classes[sets.duplicated(keep=False)]).size:
            raise ValueError(
                f"{twins[:2].tolist()} always come together, so they may be one label or several. "
                "Quote labels that hold spaces, or separate the columns by tabs or commas."
            )
    return labels
