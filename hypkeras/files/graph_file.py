"""`read_graph` and `as_graph`: from a file or an object to a `Graph`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import scipy.sparse as sp

from hypkeras.basics.checks import check_choice
from hypkeras.files import graph_formats
from hypkeras.files.convert import from_edges, from_matrix, from_networkx
from hypkeras.files.edge_list import EdgeOptions, read_adjacency_list, read_edge_list
from hypkeras.files.text import naming, open_bytes
from hypkeras.graphs.graph import Graph

# Each format's reader, and how its files begin. The first that matches wins.
FORMATS: dict[str, tuple[Callable[[Path, EdgeOptions], Graph], bytes]] = {
    "matlab": (graph_formats.read_matlab, rb"\AMATLAB \d"),
    "npz": (graph_formats.read_npz, rb"\APK\x03\x04.{26}\w+\.npy"),
    "parquet": (graph_formats.read_parquet, rb"\APAR1\x15"),
    "mtx": (graph_formats.read_matrix_market, rb"(?i)\A\W*%MatrixMarket"),
    "graphml": (graph_formats.read_graphml, rb"<graphml[\s>]"),
    "gexf": (graph_formats.read_gexf, rb"<gexf[\s>]"),
    "gml": (graph_formats.read_gml, rb"(\A\W*|[\r\n]\s*)graph\s*\["),
    "pajek": (graph_formats.read_pajek, rb"(?i)\*vertices\s+\d"),
    "adjlist": (read_adjacency_list, rb"\A#.*\s# GMT .*\s#"),
    "edges": (read_edge_list, rb""),
}


def read_graph(
    path: str | os.PathLike,
    *,
    directed: bool | None = None,
    format: str | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | bool | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    comments: str | None = None,
) -> Graph:
    """Read a graph file, plain or gzipped. docs/files.md describes the formats.

    Every option is found from the file when left out; where the file is ambiguous, the error
    names the option that settles it.

    Args:
        path: The file.
        directed: Whether edges run one way. By default only if the file says so.
        format: One of edges, adjlist, gml, graphml, gexf, pajek, mtx, matlab, npz and parquet.
        source: The column of an edge's first end, by title or by number from 1.
        target: The column of its second end.
        weight: The column or attribute that holds weights, or `False` to ignore them.
        header: Whether the first row holds column titles.
        delimiter: The character between cells; `" "` stands for any white space.
        comments: The characters that begin a comment line.
    """
    path = Path(path)
    options = EdgeOptions(directed, source, target, weight, header, delimiter, comments)
    with naming(path):
        format = _find_format(path) if format is None else format
        check_choice("format", format, FORMATS)
        graph = FORMATS[format][0](path, options)
    graph.report = {"file": path.name, "format": format, **graph.report}
    return graph


def as_graph(source: Any, directed: bool | None = None) -> Graph:
    """A clean `Graph` from whatever holds one.

    Args:
        source: A path, a networkx graph, a square sparse matrix, or a DataFrame, array or list
            whose rows are `source, target[, weight]`.
        directed: Whether edges run one way. By default only if the source says so.
    """
    if isinstance(source, Graph):
        if directed is None or directed == source.directed:
            return source
        return source.as_listed() if directed else source.undirected()
    if isinstance(source, str | os.PathLike):
        return read_graph(source, directed=directed)
    if isinstance(source, nx.Graph):
        return from_networkx(source, directed)
    if sp.issparse(source):
        return from_matrix(source, directed)
    return from_edges(source, directed)


def _find_format(path: Path) -> str:
    with open_bytes(path) as file:
        beginning = file.read(1 << 14)
    found = next(name for name, (_, mark) in FORMATS.items() if re.search(mark, beginning, re.S))
    return "adjlist" if found == "edges" and "adjlist" in path.name.lower() else found
