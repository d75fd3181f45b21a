"""From a table to a graph: a list of edges, or else a matrix or the levels of a taxonomy."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from hypkeras.basics.names import lookalikes
from hypkeras.files import titles
from hypkeras.files.adjacency_list import check_even_widths, without_size_line
from hypkeras.files.cells import are
from hypkeras.files.column import Column
from hypkeras.files.edge_ends import Ends, find_ends
from hypkeras.files.edge_names import Side, numbered, read_sides
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.edge_weights import find_denied, find_weight, konect_kind, read_weights
from hypkeras.files.matrices import from_matrix_table, is_matrix
from hypkeras.files.paths import from_path_table
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.rows import Rows, split_rows
from hypkeras.files.source import Source
from hypkeras.files.table import Table, from_rows, read_table
from hypkeras.files.two_sides import has_two_sides, two_sided
from hypkeras.graphs.graph import Graph

_ATTRIBUTES = rb"\A(#[^\n]*\n)*[^\n{]+\s\{('[^\n]*)?\}\s"
_MOST_NAMED_COLUMNS = 20


def read_edge_list(source: Source, options: EdgeOptions) -> Graph:
    named = {one.casefold() for one in (options.source, options.target) if isinstance(one, str)}

    def evidence(row: list[str], _: Rows) -> bool | None:
        is_named = named <= set(map(str.casefold, row)) and not all(map(str.isdecimal, named))
        return True if is_named else None

    if re.match(_ATTRIBUTES, source.beginning + b"\n"):
        rows = split_rows(_with_plain_weights(source.text()), options.delimiter)
        table = from_rows(rows, options)
    else:
        table = read_table(source, options, evidence)
    graph = from_table(without_size_line(table, options), options)
    del table
    pa.default_memory_pool().release_unused()  # Arrow would hold on to several times the file
    return graph


def _with_plain_weights(text: str) -> str:
    """networkx ends each line with the edge's attributes, as in `a b {'weight': 2}`."""
    weighted, count = re.subn(r"(?m)\{.*'weight': (?:np\.\w+\()?([^,)} ]+).*$", r"\1", text)
    return re.sub(r"(?m)\{.*$", "1" if count else "", weighted)


def from_table(table: Table, options: EdgeOptions) -> Graph:
    if not table.count:
        raise ValueError("The graph is empty: there are no edges.")
    is_open = options.source is None and options.target is None
    graph = from_path_table(table) if is_open else None
    if graph is None and is_open and is_matrix(table, options):
        graph = from_matrix_table(table, options)
    if graph is None:
        table.check_widths()
        check_even_widths(table)
        graph = _from_ends(table, _ends_of(table, options), options)
    if table.layout is not None and (alike := lookalikes(graph.nodes)):
        graph.report["lookalikes"] = alike
    if table.skipped:
        graph.report["skipped"] = dict(table.skipped)
    return graph


def _ends_of(table: Table, options: EdgeOptions) -> Ends:
    ends = find_ends(table, options.source, options.target)
    if ends is None and len(table.columns) < 2:
        raise ValueError("An edge needs two columns, and it has one. Is the delimiter unusual?")
    if ends is None:
        keys = [column.key for column in table.columns[:_MOST_NAMED_COLUMNS]]
        raise ValueError(
            f"No two of its columns {keys} share their values, as an edge's ends do. If two of "
            "them are the ends, name them with --source and --target (`source=`, `target=`)."
        )
    return ends


def _from_ends(table: Table, ends: Ends, options: EdgeOptions) -> Graph:
    sign, is_denied = find_denied(table, ends)
    others = [column for column in table.columns if column not in (*ends, sign)]
    if options.weight is None:
        weight = find_weight(table, ends, others)
    else:
        weight = None if options.weight is False else table.choose(options.weight)
    source, target = read_sides(table, ends, options.missing)
    is_edge = source.is_present & target.is_present & ~is_denied
    _count_skipped(table, ends, source, target, is_denied)
    weights = None if weight is None else read_weights(table, weight, is_edge)[is_edge]
    directed = _says_directed(table, others) if options.directed is None else options.directed
    is_source_used, is_target_used = is_edge[source.is_present], is_edge[target.is_present]
    unused = [one for one in others if one is not weight and len(one.sample) and not one.is_index]

    if has_two_sides(table, ends, weight) if options.bipartite is None else options.bipartite:
        (tails, first), (heads, second) = numbered(source.names), numbered(target.names)
        edges = tails[is_source_used], heads[is_target_used], weights
        graph = two_sided((first.tolist(), second.tolist()), ends.titles, *edges, directed)
    else:
        rows, nodes = numbered(pd.concat([source.names, target.names], ignore_index=True))
        tails, heads = np.split(rows.astype(np.int32), [len(source.names)])
        edges = tails[is_source_used], heads[is_target_used], weights
        has_child = source.is_present
        del rows, source, target  # a large graph needs their memory
        pa.default_memory_pool().release_unused()
        graph = Graph.from_rows(nodes, *edges, directed)
        if ends.is_hierarchy:
            _describe_children(graph, ends, unused, has_child, tails)
            unused = []
    graph.report["columns"] = [column.key for column in (*ends, weight) if column is not None]
    if unused:
        graph.report["ignored"] = [column.key for column in unused]
    return graph


def _count_skipped(
    table: Table, ends: Ends, source: Side, target: Side, is_denied: np.ndarray
) -> None:
    masks = {
        "parentless" if ends.is_hierarchy else "one-ended": source.is_present != target.is_present,
        "negative or removed": is_denied,
        "empty": ~source.is_present & ~target.is_present,
    }
    table.skipped.update({reason: int(mask.sum()) for reason, mask in masks.items() if mask.any()})


def _describe_children(
    graph: Graph, ends: Ends, others: list[Column], has_child: np.ndarray, rows: np.ndarray
) -> None:
    """In a table of children and parents, the other columns are about the child."""
    graph.report["hierarchy"] = "its header" if titles.is_parent(ends.titles[1]) else "its root"
    graph.report["parent_first"] = ends.target.place < ends.source.place
    for column in others:
        values = column.values()[has_child].set_axis(rows).dropna()
        children = (graph.nodes[row] for row in values.index)
        graph.attributes[str(column.key)] = dict(zip(children, values.tolist(), strict=True))


def _says_directed(table: Table, others: list[Column]) -> bool | None:
    """By arrows, SNAP's or KONECT's banner, or Gephi's Type column."""
    for column in others:
        if len(column.sample) and are("(?i)(un)?directed|mutual|-+>", column.sample).all():
            is_arc = are("(?i)directed|-+>", column.texts())
            if is_arc.any() and not is_arc.all():
                raise AmbiguousFileError(
                    f"{table.place(is_arc.argmin())}: it mixes directed and other edges.",
                    {"a graph without direction": {"directed": False}},
                )
            return bool(is_arc.all())
    if table.layout is None:
        return None
    is_snap = re.search(r"(?im)^# ?directed graph", table.layout.banner)
    return True if is_snap or konect_kind(table)[0] == "asym" or table.delimiter == "->" else None


def positional(frame: pd.DataFrame, options: EdgeOptions) -> Graph:
    """From rows `source, target[, weight]` in memory, or `head, relation, tail`."""
    columns = [Column.of(frame.iloc[:, place], None, place) for place in range(frame.shape[1])]
    table = Table(columns, len(frame))
    if len(columns) == 3 and not columns[2].is_numeric:
        return from_table(table, options)
    weight = 3 if len(columns) == 3 else False
    options = replace(options, bipartite=bool(options.bipartite), weight=weight)
    return _from_ends(table, Ends(*columns[:2]), options)
