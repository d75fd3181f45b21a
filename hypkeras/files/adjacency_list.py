"""Text whose rows differ in length: a node and then its neighbours, or Cytoscape's .sif."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from hypkeras.files.cells import are
from hypkeras.files.column import as_names
from hypkeras.files.edge_names import numbered
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.layout import find_layout
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.rows import Rows, split_rows
from hypkeras.files.source import Source
from hypkeras.files.table import Table, from_rows
from hypkeras.graphs.graph import Graph


def read_adjacency_list(source: Source, options: EdgeOptions) -> Graph:
    return _read(split_rows(source.text(), options.delimiter), options, first_neighbour=1)


def read_sif(source: Source, options: EdgeOptions) -> Graph:
    """A node, a relation, and then its neighbours. Names may hold spaces if there is any tab."""
    text = source.text()
    delimiter = options.delimiter or ("\t" if "\t" in text else " ")
    return _read(split_rows(text, delimiter), options, first_neighbour=2)


def _read(rows: Rows, options: EdgeOptions, first_neighbour: int) -> Graph:
    layout = find_layout(
        rows, bool(options.header), options.comments, lambda *_: None, is_even=False
    )
    cells = layout.body.cells
    owner = pc.list_parent_indices(cells).to_numpy()
    place = np.arange(len(owner)) - owner.searchsorted(owner)
    is_name = ~are("", cells.flatten()) & ((place == 0) | (place >= first_neighbour))
    names = cells.flatten().filter(is_name)
    if are(".*:", layout.body.column(0)).all():  # as in `1: 2 3`
        names = pc.utf8_rtrim(names, ":")
    codes, nodes = numbered(as_names([names]))
    leads = np.diff(owner[is_name], prepend=-1) > 0
    tails = codes[leads][np.cumsum(leads) - 1]
    graph = Graph.from_rows(nodes, tails[~leads], codes[~leads], None, options.directed)
    if layout.skipped:
        graph.report["skipped"] = dict(layout.skipped)
    return graph


def check_even_widths(table: Table) -> None:
    """Without a header, rows of an edge list are all as long, unless a root lacks its parent."""
    if table.layout is None or table.is_titled:
        return
    body = table.layout.body
    usual = max(int(np.bincount(body.widths).argmax()), 2)
    lengths = pc.list_value_length(body.cells).to_numpy()
    is_odd = (body.widths > 1) & (body.widths != usual) & (lengths != usual)
    if _lists_neighbours(body) and body.widths.max() > 2 and len(set(body.widths)) > 1:
        row = np.argmax(body.widths != body.widths[0])
        raise AmbiguousFileError(
            f"{table.place(row)} has {body.widths[row]} cells, and the first has {body.widths[0]}.",
            {"rows that each list a node's neighbours": {"format": "adjlist"}},
        )
    if is_odd.any():
        raise table.error(
            is_odd.argmax(),
            f"it has {body.widths[is_odd.argmax()]} cells where others have {usual}. Quote any "
            "name that holds the delimiter.",
        )


def _lists_neighbours(body: Rows) -> bool:
    """Each node has one row, and most of what follows are nodes too."""
    if body.widths.min() == body.widths.max():
        return False
    nodes = pc.utf8_rtrim(body.column(0), ":")
    if len(nodes.unique()) < len(nodes):
        return False
    later = pc.list_slice(body.cells, 1).flatten()
    later = later.filter(~are("", later))
    is_node = pc.is_in(later, nodes).to_numpy(zero_copy_only=False)
    return bool(len(later) and (is_node.mean() >= 0.5 or are(r"\d+", later).all()))


def without_size_line(table: Table, options: EdgeOptions) -> Table:
    """Many lists begin with their numbers of nodes and of edges, or with the latter alone."""
    if table.layout is None or table.is_titled or table.count < 3 or options.header is False:
        return table
    body = table.layout.body
    first = body.row(0)
    if not all(map(str.isdecimal, first)) or len(first) > 3:
        return table
    if len(first) > 1 and int(first[-1]) != len(body) - 1:
        return table
    names = pd.concat([body[1:].column(at).to_pandas() for at in (0, 1)])
    nodes = names.nunique()
    if len(first) == 1 and int(first[0]) not in (nodes, len(body) - 1):
        return table
    if len(first) > 1 and not (0 <= int(first[0]) - nodes <= nodes / 10):
        return table
    if len(first) == body.widths[1] and names.eq(first[-1]).any() and names.eq(first[0]).any():
        if len(first) == 3 and first[0] != first[1]:
            return table
        raise AmbiguousFileError(
            f"{table.place(0)}, {first}, may count the nodes and edges, or be an edge.",
            {
                "counts": {"header": True, "source": 1, "target": 2, "bipartite": False},
                "an edge": {"header": False},
            },
        )
    shorter = from_rows(body[1:], replace(options, header=False, comments=""))
    shorter.skipped += table.skipped
    shorter.skipped["size"] += 1
    return shorter
