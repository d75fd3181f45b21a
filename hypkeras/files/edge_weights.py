"""Which column of an edge list holds weights, and which rows deny their edge."""

import re

import numpy as np
import pandas as pd

from hypkeras.files import titles
from hypkeras.files.cells import are
from hypkeras.files.column import Column
from hypkeras.files.edge_ends import Ends
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.table import Table

_YEARS = (1800, 2100), (18000101, 21001231)
_MOST_RELATIONS = 20  # where a column has 0 among this few whole numbers, they may be codes
_LEAST_ZERO_SHARE = 0.02
_SIGNS = r"[-+]|[-+]?1(\.0+)?"


def konect_kind(table: Table) -> tuple[str, str]:
    """KONECT's first line says how edges run, and what their third column means."""
    found = re.match(r"% ?(a?sym|bip) (\w+)", table.layout.banner if table.layout else "")
    return (found[1], found[2]) if found else ("", "")


def find_denied(table: Table, ends: Ends) -> tuple[Column | None, np.ndarray]:
    """A column of 1 and -1, and the rows that it marks as distrust or as removed."""
    for column in table.columns:
        if column in ends or not (len(column.sample) and are(_SIGNS, column.sample).all()):
            continue
        is_denied = are("-.*", column.texts())
        if is_denied.all() or not is_denied.any():
            continue
        if konect_kind(table)[1] == "dynamic":
            edges = [end.texts().to_pandas() for end in ends]
            balance = pd.Series(np.where(is_denied, -1, 1)).groupby(edges).transform("sum")
            is_denied = is_denied | (balance.to_numpy() <= 0)
        return column, is_denied
    return None, np.zeros(table.count, bool)


def find_weight(table: Table, ends: Ends, others: list[Column]) -> Column | None:
    """Among the `others`, which are neither an end nor a sign."""
    numeric = [column for column in others if column.is_numeric and not column.is_time]
    if table.is_titled:
        for column in numeric:
            is_verdict = titles.words(column.title or "") in (["label"], ["link"], ["exists"])
            if is_verdict and set(column.sampled_numbers) == {0, 1}:
                raise _ambiguous(column, "mark the rows that are no edges")
        ranks = {column: titles.weight_rank(column.title or "") for column in others}
        ranked = [column for column, rank in ranks.items() if rank is not None]
        ranked = [column for column in ranked if column in numeric]
        return min(ranked, key=lambda column: ranks[column] or 0, default=None)
    if kind := konect_kind(table)[1]:
        is_weighted = kind not in ("unweighted", "dynamic") and len(table.columns) > 2
        return table.columns[2] if is_weighted and table.columns[2] in others else None
    numeric = [column for column in numeric if column.place > ends.target.place]
    if len(numeric) > 1:
        readings: dict = {
            f"weights in column {one.key}": {"weight": one.key} for one in numeric[:3]
        }
        raise AmbiguousFileError(
            "No header says which column holds the weights.",
            readings | {"no weights": {"weight": False}},
        )
    if numeric and numeric[0].is_integer:
        _check_whole_weights(table, ends, numeric[0])
    return numeric[0] if numeric else None


def _check_whole_weights(table: Table, ends: Ends, column: Column) -> None:
    values = column.sampled_numbers
    if column.counts_rows and table.count > 4:
        raise _ambiguous(column, "number the rows")
    if any(low <= values.min() and values.max() <= high for low, high in _YEARS):
        raise _ambiguous(column, "hold dates")
    is_few = len(set(values)) <= min(_MOST_RELATIONS, len(values) / 4)
    if is_few and (values == 0).mean() > _LEAST_ZERO_SHARE:
        raise _ambiguous(column, "number kinds of relation")
    lists_neighbours = column.shared_with(ends.source) == len(column.distinct)
    if lists_neighbours and ends.source.is_unique and ends.overlap == 1 and _is_mutual(table):
        raise AmbiguousFileError(
            f"Column {column.key} may hold weights, or each row may list a node's neighbours.",
            {"weights": {"weight": column.key}, "neighbours": {"format": "adjlist"}},
        )


def _is_mutual(table: Table) -> bool:
    """Whether each row is named in the rows of those that it names."""
    nodes, *neighbours = (column.compared.to_pylist() for column in table.columns)
    arcs = {arc for others in neighbours for arc in zip(nodes, others, strict=True)}
    return all(arc[::-1] in arcs for arc in arcs)


def read_weights(table: Table, column: Column, is_edge: np.ndarray) -> np.ndarray:
    weights = table.numbers([column])[:, 0]
    is_wrong = is_edge & ~(weights >= 0)
    if is_wrong.any():
        row = is_wrong.argmax()
        fault = "missing" if np.isnan(weights[row]) else f"negative ({weights[row]:g})"
        raise table.error(row, f"the weight in column {column.key!r} is {fault}.")
    return weights


def _ambiguous(column: Column, otherwise: str) -> AmbiguousFileError:
    return AmbiguousFileError(
        f"Column {column.key!r} may {otherwise}.",
        {
            "weights, where 0 is no edge": {"weight": column.key},
            "an edge in every row": {"weight": False},
        },
    )
