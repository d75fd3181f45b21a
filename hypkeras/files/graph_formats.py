"""Graph formats that networkx and SciPy parse, with the quirks of real files smoothed out."""

from __future__ import annotations

import io
import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sp

from hypkeras.files.convert import from_edges, from_matrix, from_networkx
from hypkeras.files.edge_list import EdgeOptions
from hypkeras.files.text import open_bytes, read_text
from hypkeras.graphs.graph import Graph, check_size


def read_gml(path: Path, options: EdgeOptions) -> Graph:
    text = read_text(path).encode("ascii", "xmlcharrefreplace").decode()
    # networkx refuses repeated edges unless the file declares them.
    text = re.sub(r"\bmultigraph\s+[01]\b", "", text)
    text = re.sub(r"(?m)^\s*graph\s*\[", "graph [ multigraph 1 ", text, count=1)
    return _from_parsed(_by_label(nx.parse_gml(text, label=None)), options)


def read_graphml(path: Path, options: EdgeOptions) -> Graph:
    with open_bytes(path) as file:
        return _from_parsed(_by_label(nx.read_graphml(file, force_multigraph=True)), options)


def read_gexf(path: Path, options: EdgeOptions) -> Graph:
    with open_bytes(path) as file:
        # networkx knows only some of the namespaces that Gephi has used for the same elements.
        data = re.sub(
            rb"https?://(www\.)?(gephi\.org/gexf(/[\d.]+(draft)?)?|gexf\.net/[\d.]+(draft)?)/?(?=[\"'v])",
            lambda old: (
                b"http://www.gexf.net/1.2draft" + b"/" * (old.string[old.end()] == ord("v"))
            ),
            file.read(),
        )
    return _from_parsed(_by_label(nx.read_gexf(io.BytesIO(data))), options)


def read_pajek(path: Path, options: EdgeOptions) -> Graph:
    """Read section by section: networkx takes a second section's heading for an edge."""
    parts = re.split(r"(?im)^[ \t]*\*(\w+)(.*)$", re.sub(r"(?m)^[ \t]*%.*", "", read_text(path)))
    parsed = nx.MultiDiGraph()
    arcs: list[tuple] = []
    edges: list[tuple] = []
    for title, rest, lines in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        title = title.lower()
        rows = [row for line in lines.splitlines() if (row := re.findall(r'"[^"]*"|\S+', line))]
        found = arcs if title.startswith("arcs") else edges
        if title == "vertices":
            count = int(rest.split()[0])
            check_size(count, 0)
            parsed.add_nodes_from(range(1, count + 1))
            parsed.add_nodes_from(
                (int(row[0]), {"label": row[1].strip('"')}) for row in rows if row[1:]
            )
        elif title in ("arcs", "edges"):
            found += [(int(row[0]), int(row[1]), float([*row, 1][2])) for row in rows]
        elif title in ("arcslist", "edgeslist"):
            found += [(int(row[0]), int(other), 1.0) for row in rows for other in row[1:]]
        elif title == "matrix":
            matrix = sp.coo_array(np.array(rows, float))
            found = edges if (matrix != matrix.T).nnz == 0 else arcs
            found += zip(
                (matrix.row + 1).tolist(), (matrix.col + 1).tolist(), matrix.data, strict=True
            )
        elif title != "network":
            break  # partitions and vectors follow the graph in a project file
    directed = bool(arcs) if options.directed is None else options.directed
    backwards = [(head, tail, weight) for tail, head, weight in edges] if directed else []
    parsed.add_weighted_edges_from(arcs + edges + backwards)
    return _from_parsed(_by_label(parsed), replace(options, directed=directed))


def read_matrix_market(path: Path, options: EdgeOptions) -> Graph:
    """Nodes are numbered from 1, as in the file."""
    data = read_text(path).encode()
    rows, columns, entries, *_ = scipy.io.mminfo(io.BytesIO(data))
    check_size(max(rows, columns), entries)
    graph = _from_sparse(scipy.io.mmread(io.BytesIO(data)), options)
    return replace(graph, nodes=list(range(1, rows + 1)))


def read_matlab(path: Path, options: EdgeOptions) -> Graph:
    """The adjacency is `network`; `group`, if present, becomes the attribute of that name."""
    with open_bytes(path) as file:
        variables = scipy.io.loadmat(file, variable_names=["network", "group"])
    if "network" not in variables:
        raise ValueError("It has no variable named 'network' to take the adjacency from.")
    graph = _from_sparse(variables["network"], options)
    if "group" in variables:
        graph.attributes["group"] = dict(enumerate(sp.lil_array(variables["group"]).rows))
    return graph


def read_npz(path: Path, options: EdgeOptions) -> Graph:
    with open_bytes(path) as file:
        return _from_sparse(sp.load_npz(file), options)


def read_parquet(path: Path, options: EdgeOptions) -> Graph:
    with open_bytes(path) as file:
        frame = pd.read_parquet(file)
    return from_edges(frame, options.directed, options.source, options.target, options.weight)


def _from_sparse(matrix: sp.sparray, options: EdgeOptions) -> Graph:
    matrix = sp.coo_array(matrix)
    if options.weight is False:
        matrix.data = matrix.data != 0
    return from_matrix(matrix, options.directed)


def _by_label(parsed: nx.Graph) -> nx.Graph:
    """Name nodes by their labels if each has its own, and else by their ids."""
    labels = {node: label for node, label in parsed.nodes(data="label") if label not in (None, "")}
    if len(set(map(str, labels.values()))) < len(parsed):
        return parsed
    nx.set_node_attributes(parsed, {node: node for node in parsed}, "id")
    return nx.relabel_nodes(parsed, labels)


def _from_parsed(parsed: nx.Graph, options: EdgeOptions) -> Graph:
    keys = {key for *_, data in parsed.edges(data=True) for key in data}
    weight = options.weight
    if weight is None:
        weight = next((key for key in ("weight", "Weight", "value") if key in keys), False)
    elif weight is not False and weight not in keys:
        raise ValueError(f"No edge has the attribute {weight!r}. There are: {sorted(keys)}.")
    return from_networkx(parsed, options.directed, None if weight is False else str(weight))
