"""Data with two sides, such as users and items, whose numbers must not be merged."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from hypkeras.basics.names import Name, are_integers
from hypkeras.files import titles
from hypkeras.files.column import Column
from hypkeras.files.edge_ends import Ends
from hypkeras.files.edge_weights import konect_kind
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.table import Table
from hypkeras.graphs.graph import Graph

_HIGHEST_RATING = 10
_TELLING_MATCHES = 3.0  # if chance would give this many rows one number twice, having none tells


def has_two_sides(table: Table, ends: Ends, weight: Column | None) -> bool:
    """Names that both columns have are the same nodes. Numbers may be so only by chance."""
    if kind := konect_kind(table)[0]:
        return kind == "bip"
    are_numbers = ends.source.is_integer and ends.target.is_integer
    is_two_kinds = titles.name_two_kinds(*ends.titles) if table.is_titled else None
    if ends.is_hierarchy or is_two_kinds is False:
        return False
    if not (are_numbers and ends.overlap):
        return bool(is_two_kinds) and ends.overlap < 0.5
    if is_two_kinds:
        return True
    has_match = pc.any(pc.equal(ends.source.compared, ends.target.compared)).as_py()
    if table.is_titled:
        are_ids = all(titles.words(title)[-1:] == ["id"] for title in ends.titles)
        is_in_doubt = has_match or (are_ids and _matches_by_chance(ends) < _TELLING_MATCHES)
    else:
        is_rated = weight is not None and _are_ratings(weight)
        has_time = any(column.is_time for column in table.columns)
        if is_rated and has_time and has_match:  # nobody rates themselves
            return True
        sizes = sorted(len(column.distinct) for column in ends)
        is_lopsided = has_match and sizes[1] > 1.2 * sizes[0] and table.count > sizes[1]
        is_in_doubt = is_rated and (
            is_lopsided or (has_time and _matches_by_chance(ends) < _TELLING_MATCHES)
        )
    if is_in_doubt:
        number = ends.source.distinct.filter(pc.is_in(ends.source.distinct, ends.target.distinct))[
            0
        ]
        raise AmbiguousFileError(
            f"Columns {ends.source.key!r} and {ends.target.key!r} both have {number}, which may be "
            "one node or two.",
            {
                "two sides, as in ratings": {"bipartite": True},
                "one set of nodes": {"bipartite": False},
            },
        )
    return False


def _are_ratings(column: Column) -> bool:
    values = column.sampled_numbers
    in_halves = len(values) > 0 and (2 * values % 1 == 0).all()
    return bool(in_halves and values.min() < values.max() <= _HIGHEST_RATING)


def _matches_by_chance(ends: Ends) -> float:
    sources, targets = (column.compared.to_pandas().value_counts() for column in ends)
    return float((sources * targets).sum() / sources.sum())


def two_sided(
    sides: tuple[Sequence[Name], Sequence[Name]],
    side_titles: tuple[str, str],
    tails: np.ndarray,
    heads: np.ndarray,
    weights: np.ndarray | None,
    directed: bool | None,
) -> Graph:
    """`tails` and `heads` are rows of their own side. Numbers get their side's name: `user:1`."""
    first, second = (list(side) for side in sides)
    have_numbers = are_integers([*first, *second])
    if have_numbers or pd.Index(map(str, first)).isin(list(map(str, second))).any():
        prefixes = [" ".join(titles.stem(title)) for title in side_titles]
        prefixes = prefixes if all(prefixes) and len(set(prefixes)) == 2 else ["left", "right"]
        first = [f"{prefixes[0]}:{name}" for name in first]
        second = [f"{prefixes[1]}:{name}" for name in second]
    graph = Graph.from_rows(first + second, tails, len(first) + heads, weights, directed)
    marks = {name: int(row >= len(first)) for row, name in enumerate(graph.nodes)}
    report = {**graph.report, "sides": [len(first), len(second)]}
    return replace(graph, attributes={"bipartite": marks}, report=report)
