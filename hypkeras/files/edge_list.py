"""Edge lists and adjacency lists in delimited text."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.files.columns import (
    choose_column,
    choose_ends,
    find_column,
    find_ends,
    find_weight,
    hierarchy_report,
)
from hypkeras.files.convert import from_names
from hypkeras.files.layout import Layout, find_layout
from hypkeras.files.text import NUMBER, Rows, read_rows, typed
from hypkeras.graphs.graph import Graph

_ASK_WEIGHT = "Give --weight with the weight's column, or --weight none (`weight=` in Python)."


@dataclass(frozen=True)
class EdgeOptions:
    """What `read_graph` was told; `None` leaves it to the file."""

    directed: bool | None = None
    source: str | int | None = None
    target: str | int | None = None
    weight: str | int | bool | None = None
    header: bool | None = None
    delimiter: str | None = None
    comments: str | None = None


def read_edge_list(path: Path, options: EdgeOptions) -> Graph:
    *edges, report = _read_edges(path, options)
    pa.default_memory_pool().release_unused()  # Arrow would hold on to several times the file
    graph = from_names(*edges)
    graph.report |= report
    return graph


def _read_edges(path: Path, options: EdgeOptions) -> tuple:
    """The arguments of `from_names`, and the titles of the columns that they came from."""
    named = [name for name in (options.source, options.target) if isinstance(name, str)]

    def is_header(row: list[str]) -> bool:
        if named and all(name.lower() in map(str.lower, row) for name in named):
            return True
        return find_ends(row) is not None or [cell.lower() for cell in row[:2]] == ["u", "v"]

    rows = read_rows(path, options.delimiter)
    layout = find_layout(rows, is_header, options.header, options.comments)
    if len(layout.body) == 0:
        raise ValueError("The graph is empty: there is a header and no edge.")
    body = layout.body = _without_trailing_comments(layout.body)
    _check_widths(layout)
    source, target = choose_ends(layout.columns, options.source, options.target)
    for end in (source, target):
        if (blank := pc.index(body.column(end), "").as_py()) >= 0:
            raise body.error(blank, "an edge needs both a source and a target.")
    if layout.titles is None and options.header is None:
        _refuse_unknown_header(body, source, target)
    weight, weights = _read_weights(layout, options, (source, target))
    names = typed(pa.chunked_array([body.column(source), body.column(target)]))
    directed = (_says_directed(layout) or None) if options.directed is None else options.directed
    titles = [layout.columns[at] for at in (source, target, weight) if at is not None]
    report = {"columns": titles, **hierarchy_report(layout.columns, (source, target))}
    return names[: len(body)], names[len(body) :], weights, directed, report


def read_adjacency_list(path: Path, options: EdgeOptions) -> Graph:
    """Each row is a node and then its neighbours, if it has any."""
    rows = read_rows(path, options.delimiter)
    body = find_layout(rows, lambda _: False, bool(options.header), options.comments).body
    filled = pc.not_equal(body.cells.flatten(), "")
    owner = pc.list_parent_indices(body.cells).filter(filled).to_numpy()
    names = typed(body.cells.flatten().filter(filled))
    codes, nodes = pd.factorize(names, sort=names.dtype.kind == "i")
    leads = np.diff(owner, prepend=-1) > 0
    tails = codes[leads][np.cumsum(leads) - 1]
    return Graph.from_rows(nodes, tails[~leads], codes[~leads], None, options.directed)


def _without_trailing_comments(body: Rows) -> Rows:
    """`a b # note`: a mark that stands alone ends its row."""
    if body.delimiter == " " and body.widths.max() > 2:
        cells = body.cells.flatten()
        marks = np.flatnonzero(pc.equal(cells, "#").to_numpy(zero_copy_only=False))
        offsets = body.cells.offsets.to_numpy() - body.cells.offsets[0].as_py()
        rows = np.searchsorted(offsets, marks, side="right") - 1
        np.minimum.at(body.widths, rows, marks - offsets[rows])
    return body


def _check_widths(layout: Layout) -> None:
    body = layout.body
    if layout.titles is not None:
        wrong, usual = body.widths > len(layout.titles), len(layout.titles)
    else:
        usual = int(body.widths[0])
        wrong = body.widths != usual
        if wrong.any():
            wrong &= ~body.matches(2, r"\{.*")
    if wrong.any():
        raise body.error(
            wrong.argmax(),
            f"it has {body.widths[wrong.argmax()]} cells where {usual} were expected. Quote names "
            "that hold the delimiter, or give --format adjlist if rows list a node's neighbours.",
        )


def _refuse_unknown_header(body: Rows, source: int, target: int) -> None:
    """Two words that never come up again, in a graph where names do, may well be titles."""
    first = [body[:1].column(end)[0].as_py() for end in (source, target)]
    if len(body) < 4 or any(re.search(r"\d\d|^\d|^.$", name) for name in first):
        return
    rest = pa.concat_arrays([body[1:].column(source), body[1:].column(target)])
    recur = pc.any(pc.is_in(rest, pa.array(first, rest.type))).as_py()
    if not recur and len(rest.unique()) < 0.8 * len(rest):
        raise body.error(
            0,
            f"{first[0]!r} and {first[1]!r} appear nowhere else, so this may be a header or an "
            "edge. Say which with --header or --no-header (`header=` in Python).",
        )


def _read_weights(
    layout: Layout, options: EdgeOptions, ends: tuple[int, int]
) -> tuple[int | None, np.ndarray | None]:
    body = layout.body
    if options.weight is False:
        return None, None
    if options.weight is not None:
        column: int | None = choose_column(layout.columns, options.weight)
    elif layout.titles is not None:
        column = find_weight(layout.titles)
    elif body.widths.max() > 2 and body.matches(2, r"\{.*").all():
        return _dictionary_weights(body)
    else:
        column = _untitled_weight(layout, ends)
    if column is None or (options.weight is None and column in ends):
        return None, None
    weights = body.numbers(column, "the weight")
    valid = np.isfinite(weights) & (weights >= 0)
    if not valid.all():
        found = weights[valid.argmin()]
        raise body.error(valid.argmin(), f"a weight must be finite and not negative, not {found}.")
    return column, weights


def _dictionary_weights(body: Rows) -> tuple[int | None, np.ndarray | None]:
    """networkx ends each line with the edge's attributes, as in `a b {'weight': 2}`."""
    lines = pc.binary_join(body.cells, pa.scalar(" ", pa.large_string())).to_pandas()
    found = lines.str.extract(r"'weight': (?:np\.\w+\()?([^,)} ]+)")[0].astype(object)
    return (None, None) if found.isna().all() else (2, found.fillna("1").to_numpy(float))


def _untitled_weight(layout: Layout, ends: tuple[int, int]) -> int | None:
    """The third column, unless it looks like something else."""
    body, width = layout.body, int(layout.body.widths[0])
    if konect := re.match(r"% ?(?:a?sym|bip) (\w+)", layout.banner):
        return 2 if width > 2 and konect[1] not in ("unweighted", "dynamic") else None
    if width == 2:
        return None
    if width > 3 or 2 in ends or not body.matches(2, NUMBER).any():
        raise body.error(0, f"no header says what its {width} columns hold. {_ASK_WEIGHT}")
    if not body.matches(2, r"\d{1,18}").all():
        return 2
    first, third = body.column(0), body.column(2)
    values = third.cast(pa.int64()).to_numpy()
    if values.min() >= 10**7 or (len(body) > 4 and (np.diff(values) == 1).all()):
        raise body.error(0, f"the third column looks like a time or an id. {_ASK_WEIGHT}")
    repeats = any(pc.any(pc.equal(third, body.column(at))).as_py() for at in (0, 1))
    if not repeats and len(first.unique()) == len(body) and pc.all(pc.is_in(third, first)).as_py():
        raise body.error(
            0,
            "the third column may be a weight or a neighbour. Give --weight 3 or --format adjlist.",
        )
    return 2


def _says_directed(layout: Layout) -> bool:
    """By SNAP's or KONECT's banner, or Gephi's Type column."""
    titles = layout.titles or []
    if (kind := find_column(titles, "type")) is not None:
        arcs = layout.body.matches(kind, "(?i)directed")
        if arcs.any() and not arcs.all():
            raise layout.body.error(
                arcs.argmin(), "it mixes directed and other edges. Give --directed or --undirected."
            )
        return bool(arcs.all())
    return re.search(r"(?im)^# ?directed graph|^% ?asym\b", layout.banner) is not None
