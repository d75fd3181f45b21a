"""Labels from a file or from a node attribute."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hypkeras.basics.labels import Labels, as_labels, labels_by_name
from hypkeras.basics.names import NodeIndex
from hypkeras.files import titles
from hypkeras.files.cells import NUMBER, are, is_a
from hypkeras.files.column import Column, as_names, as_values
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.rows import Rows
from hypkeras.files.source import Source, reading
from hypkeras.files.table import Table, TableOptions, read_table, warn_of
from hypkeras.files.unread import refuse_unread
from hypkeras.graphs.graph import Graph

_MOST_READINGS = 5
_MOST_COLUMNS = 50  # in which names are looked for
_SAMPLED_CELLS = 1000
_FLAG = r"[01](\.0+(e\+00)?)?|(?i:true|false)"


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
    count = len(index.names)
    with reading(path) as source:
        if source.suffix == ".npy":
            with source.open() as file:
                values = np.load(file)
        else:
            refuse_unread(source)
            table = read_table(source, TableOptions(), partial(_is_header, index, column))
            warn_of(table.skipped, source.name)
            if not table.count:
                raise ValueError("It has a header and no labels.")
            if names := _name_column(table, index, in_order):
                return _by_name(table, names, index, column)
            values = _unnamed(source, table, column, index)
        return as_labels(values, count) if in_order else _by_number(values, index)


def _is_header(index: NodeIndex, column: str | None, row: list[str], below: Rows) -> bool:
    """A first row that is about no node is a header, or else is lost either way."""
    if column and not column.isdecimal() and column.casefold() in map(str.casefold, row):
        return True
    count = len(index.names)
    cells = below.cells.flatten()
    if len(row) == 1 == below.widths.max(initial=1):
        return len(below) >= count
    if not (index.find(cells[:_SAMPLED_CELLS].to_pylist()) >= 0).any():
        return len(below) >= count
    recurs = bool(set(filter(None, row[1:])) & set(cells.unique().to_pylist()))
    if (index.find(row) >= 0).any():
        return not row[0] or (len(below) == count and index.find(row[:1])[0] < 0 and not recurs)
    return not row[0] or not (recurs or any(is_a(NUMBER, cell) for cell in row))


def _names(column: Column) -> list:
    return as_names([column.texts()]).tolist()


def _name_column(table: Table, index: NodeIndex, in_order: bool) -> Column | None:
    """The one that names the most nodes. Row numbers come last, as they match by chance."""
    if len(table.columns) < 2:
        return None
    candidates = table.columns[: _MOST_COLUMNS if table.is_titled else 2]
    matches = {one: len(set(index.find(_names(one)).tolist()) - {-1}) for one in candidates}
    if in_order and table.count == len(index.names):  # `1 star` begins with a row's number too
        matches = {one: count for one, count in matches.items() if count == table.count}
    apt = [one for one, count in matches.items() if 2 * count >= max(matches.values()) > 0]
    first = table.columns[0]
    if not table.is_titled and matches.get(first) and not first.counts_rows:
        return first

    def merit(column: Column) -> tuple:
        numbers_rows = column.is_index if table.is_titled else column.counts_rows
        is_spare = numbers_rows and len(table.columns) > 2
        return column.is_unique, not is_spare, titles.is_id(column.title or "x"), matches[column]

    return max(apt, key=merit, default=None)


def _unnamed(source: Source, table: Table, column: str | None, index: NodeIndex) -> Any:
    count = len(index.names)
    filled = [one for one in table.columns if not one.is_index]
    if _is_one_hot(filled) and column is None:
        return _one_hot(table, filled)
    if len(filled) > 1 and table.count not in (count, count + 1):
        labels_by_name(_names(filled[0]), [None] * table.count, index)  # which says why not
    if column is not None:
        return table.choose(column).values()
    if len(filled) > 1 and table.delimiter == " ":
        lines = read_table(source, TableOptions(delimiter="\t"), lambda _, rest: len(rest) >= count)
        return lines.columns[0].values()
    return _label_column(filled).values()


def _by_number(values: Any, index: NodeIndex) -> Labels:
    labels = values if isinstance(values, Labels) else as_labels(values, len(values))
    count = labels.members.shape[0]
    entries = NodeIndex(range(count)).find(index.names)
    if (entries < 0).any():
        raise ValueError(
            f"It names no node, and its {count:,} rows cannot be those of nodes numbered from 0, "
            f"as there is a node {index.names[entries.argmin()]!r}. Begin each row with a name."
        )
    return replace(labels.take(entries), unknown=count - len(entries))


def _by_name(table: Table, names: Column, index: NodeIndex, column: str | None) -> Labels:
    if column is not None:
        return labels_by_name(_names(names), table.choose(column).values(), index)
    others = [one for one in table.columns if one is not names and len(one.sample)]
    if len(others) > 1 and others[0].place == 0 and (others[0].counts_rows or others[0].is_index):
        others = others[1:]
    if _is_one_hot(others):
        labels = _one_hot(table, others)
        rows, places = labels.members.nonzero()
        return labels_by_name(np.array(_names(names), object)[rows], labels.classes[places], index)
    if len(others) > 1 and not all(one.title for one in others):
        return _every_cell(table, names, others, index)
    return labels_by_name(_names(names), _label_column(others).values(), index)


def _label_column(others: list[Column]) -> Column:
    if not others:
        raise ValueError("Each row needs a name and then a label.")
    titled = [one for one in others if titles.is_label(one.title or "")]
    # Remarks are few or all different, where classes are filled in and repeat.
    remarks = [one for one in others if not one.is_numeric and not _repeats(one)]
    apt = titled or [one for one in others if one not in remarks] or others
    if len(apt) > 1:
        readings = {repr(one.key): {"label-column": one.key} for one in apt[:_MOST_READINGS]}
        raise AmbiguousFileError("More than one column may hold the labels.", readings)
    return apt[0]


def _repeats(column: Column) -> bool:
    filled = int(np.count_nonzero(~are("", column.compared)))
    return len(column.distinct) < filled > len(column.compared) / 2


def _is_one_hot(others: list[Column]) -> bool:
    return len(others) > 1 and all(are(_FLAG, one.texts()).all() for one in others)


def _one_hot(table: Table, others: list[Column]) -> Labels:
    members = np.column_stack([are(r"1.*|(?i:true)", one.texts()) for one in others])
    classes = [one.title or place for place, one in enumerate(others)]
    return replace(as_labels(members, table.count), classes=np.array(classes))


def _every_cell(table: Table, names: Column, others: list[Column], index: NodeIndex) -> Labels:
    values = as_values(pa.concat_arrays([one.texts() for one in others]))
    labels = labels_by_name(_names(names) * len(others), values, index)
    if labels.classes.dtype.kind == "f":
        _label_column(others)  # amounts are not several labels of one node, so this refuses
    if table.delimiter == " " and labels.classes.dtype.kind == "U":
        sets = pd.Series(map(tuple, labels.members.T.tolil().rows))
        if (twins := labels.classes[sets.duplicated(keep=False)]).size:
            raise ValueError(
                f"{twins[:2].tolist()} always come together, so they may be one label or several. "
                "Quote labels that hold spaces, or separate the columns by tabs or commas."
            )
    return labels
