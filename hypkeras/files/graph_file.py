"""`read_graph` and `as_graph`: from a file or an object to a `Graph`."""

import os
import re
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.checks import check_choice
from hypkeras.files import matrices, ontologies, text_graphs, xml_graphs
from hypkeras.files.adjacency_list import read_adjacency_list, read_sif
from hypkeras.files.convert import from_networkx
from hypkeras.files.edge_list import from_table, positional, read_edge_list
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.json_graphs import read_json
from hypkeras.files.paths import is_path_list, read_path_list
from hypkeras.files.source import Source, reading
from hypkeras.files.table import PARQUET, WORKBOOK, from_frame, warn_of
from hypkeras.files.unread import refuse_unread
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.sides import with_sides

# Each format's reader, and how its files begin, if that tells. The first that matches wins.
FORMATS: dict[str, tuple[Callable[[Source, EdgeOptions], Graph], bytes | None]] = {
    "matlab": (matrices.read_matlab, rb"\AMATLAB \d"),
    "npz": (matrices.read_npz, rb"(?s)\APK\x03\x04.{26}\w+\.npy"),
    "parquet": (read_edge_list, PARQUET),
    "xlsx": (read_edge_list, WORKBOOK),
    "mtx": (matrices.read_matrix_market, rb"(?i)\A\W*%MatrixMarket"),
    "graphml": (xml_graphs.read_graphml, rb"<graphml[\s>]"),
    "gexf": (xml_graphs.read_gexf, rb"<gexf[\s>]"),
    "gml": (text_graphs.read_gml, rb"(\A\W*|[\r\n]\s*)graph\s*\["),
    "pajek": (text_graphs.read_pajek, rb"(?i)\*vertices\s+\d"),
    "obo": (ontologies.read_obo, rb"\Aformat-version:|(\A|[\r\n])\[Term\]\s"),
    "json": (read_json, rb'\A\s*(\[\s*[\[{]|\{\s*")'),
    "newick": (
        ontologies.read_newick,
        rb"\A\s*(\[[^\]]*\]\s*)?\((\s*\(|[^()]*\)[^,;\s()]*\s*;|[^()]*,\s*\()",
    ),
    "adjlist": (read_adjacency_list, rb"(?s)\A#.*\s# GMT .*\s#"),
    "sif": (read_sif, None),
    "paths": (read_path_list, None),
    "edges": (read_edge_list, None),
}


def read_graph(
    path: str | os.PathLike,
    *,
    directed: bool | None = None,
    bipartite: bool | None = None,
    format: str | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | bool | None = None,
    missing: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    comments: str | None = None,
    decimal: str | None = None,
    key: str | None = None,
) -> Graph:
    """Read a graph or a taxonomy. docs/files.md describes the formats and the rules.

    Every option is found from the file when left out. Where the file has two readings, the error
    shows both, with the options for each. `report` counts the lines that were skipped.

    Args:
        path: The file, which may be compressed, or `"-"` for standard input.
        directed: Whether edges run one way. By default only if the file says so.
        bipartite: Whether an edge's two ends are of two kinds, such as users and items.
        format: One of edges, adjlist, sif, xlsx, parquet, json, gml, graphml, gexf, pajek, mtx,
            matlab, npz, paths, obo and newick.
        source: The column of an edge's first end, by title or by number from 1.
        target: The column of its second end.
        weight: The column or attribute that holds weights, or `False` to ignore them.
        missing: The text that stands for no node, such as `"NA"`; `""` for empty cells alone.
        header: Whether the first row holds column titles.
        delimiter: What stands between cells; `" "` is any white space.
        comments: The characters that begin a comment line.
        decimal: `"."` or `","`.
        key: The sheet of a workbook, or the variable of a MATLAB file.
    """
    options = EdgeOptions(
        directed=directed,
        bipartite=bipartite,
        source=source,
        target=target,
        weight=weight,
        missing=missing,
        header=header,
        delimiter=delimiter,
        comments=comments,
        decimal=decimal,
        key=key,
    )
    with reading(path) as file:
        format = _find_format(file) if format is None else format
        check_choice("format", format, FORMATS)
        graph = _as_asked(FORMATS[format][0](file, options), directed, bipartite)
    graph.report = {"file": file.name, "format": format, **graph.report}
    warn_of(graph.report.get("skipped", {}), file.name)
    return graph


def as_graph(source: Any, directed: bool | None = None, bipartite: bool | None = None) -> Graph:
    """A clean `Graph` from whatever holds one.

    Args:
        source: A path, a networkx graph, a sparse matrix, a DataFrame of edges, or an array or
            list whose rows are `source, target[, weight]`.
        directed: Whether edges run one way. By default only if the source says so.
        bipartite: Whether an edge's two ends are of two kinds. By default as the source says.
    """
    if isinstance(source, str | os.PathLike):
        return read_graph(source, directed=directed, bipartite=bipartite)
    options = EdgeOptions(directed=directed, bipartite=bipartite)
    if isinstance(source, Graph):
        graph = source
    elif isinstance(source, nx.Graph):
        graph = from_networkx(source, directed)
    elif sp.issparse(source):
        graph = matrices.from_matrix(source, options)
    else:
        graph = _from_rows(source, options)
        warn_of(graph.report.get("skipped", {}), "The edges")
    return _as_asked(graph, directed, bipartite)


def _as_asked(graph: Graph, directed: bool | None, bipartite: bool | None) -> Graph:
    if directed is not None and directed != graph.directed:
        graph = graph.as_listed() if directed else graph.undirected()
    return with_sides(graph) if bipartite and "bipartite" not in graph.attributes else graph


def _from_rows(rows: Any, options: EdgeOptions) -> Graph:
    frame = pd.DataFrame(rows if isinstance(rows, pd.DataFrame | np.ndarray) else list(rows))
    width = frame.shape[1]
    is_untitled = list(frame.columns) == list(range(width))
    if len(frame) == 0:
        raise ValueError("The graph is empty: there are no edges.")
    if not is_untitled:
        return from_table(
            from_frame(frame, keep_index=set(frame.index[:width]) == set(frame.columns)), options
        )
    if width not in (2, 3):
        raise ValueError(
            f"Edges need two columns, or three with weights. Received {width} columns. "
            "Give an adjacency matrix as a SciPy sparse array."
        )
    return positional(frame.reset_index(drop=True), options)


def _find_format(source: Source) -> str:
    for name, (_, mark) in FORMATS.items():
        if mark and re.search(mark, source.beginning):
            if name == "mtx":
                refuse_unread(source)
            return name
    refuse_unread(source)
    if "adjlist" in source.name.lower():
        return "adjlist"
    by_suffix = {".sif": "sif", ".json": "json", ".nwk": "newick", ".newick": "newick"}
    return by_suffix.get(source.suffix) or ("paths" if is_path_list(source) else "edges")
