"""GML and Pajek, with the quirks of real files smoothed out."""

import re

import networkx as nx
import numpy as np
import scipy.sparse as sp

from hypkeras.files.convert import Edge, from_parts
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.source import Source
from hypkeras.graphs.graph import Graph, check_size


def read_gml(source: Source, options: EdgeOptions) -> Graph:
    text = source.text().encode("ascii", "xmlcharrefreplace").decode()
    # networkx refuses repeated edges unless the file declares them, and reads 1e-05 as 1.
    text = re.sub(r"\bmultigraph\s+[01]\b", "", text)
    text = re.sub(r"(?m)^\s*graph\s*\[", "graph [ multigraph 1 ", text, count=1)
    text = re.sub(
        r'"[^"]*"|(\s[-+]?\d+)([eE][-+]?\d+)',
        lambda one: f"{one[1]}.0{one[2]}" if one[1] else one[0],
        text,
    )
    parsed = nx.parse_gml(text, label=None)
    edges = [
        Edge(tail, head, parsed.is_directed(), data) for tail, head, data in parsed.edges(data=True)
    ]
    return from_parts(dict(parsed.nodes(data=True)), edges, options)


def read_pajek(source: Source, options: EdgeOptions) -> Graph:
    """Read section by section: networkx takes a second section's heading for an edge."""
    parts = re.split(r"(?im)^[ \t]*\*(\w+)(.*)$", re.sub(r"(?m)^[ \t]*%.*", "", source.text()))
    nodes: dict[int, dict] = {}
    edges: list[Edge] = []
    first_side = 0
    for title, rest, lines in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        title = title.lower()
        rows = [row for line in lines.splitlines() if (row := re.findall(r'"[^"]*"|\S+', line))]
        if title == "vertices":
            count, first_side, *_ = [*map(int, rest.split()), 0]
            check_size(count, 0)
            side = (
                {"bipartite": int(row >= first_side)} if first_side else {} for row in range(count)
            )
            nodes = dict(enumerate(side, 1))
            for row in (row for row in rows if row[1:]):
                nodes.setdefault(int(row[0]), {})["label"] = row[1].strip('"')
        elif title in ("arcs", "edges", "arcslist", "edgeslist", "matrix"):
            edges += _pajek_edges(title, rows, first_side)
        elif title != "network":
            break  # partitions and vectors follow the graph in a project file
    return from_parts(nodes, edges, options)


def _pajek_edges(title: str, rows: list[list[str]], first_side: int) -> list[Edge]:
    is_arc = title.startswith("arcs")
    if title == "matrix":  # of two sides, it has a row for each of one and a column for the other
        matrix = sp.coo_array(np.array(rows, float))
        is_arc = not first_side and (matrix != matrix.T).nnz > 0
        ends = (matrix.row + 1).tolist(), (matrix.col + 1 + first_side).tolist()
        entries = list(zip(*ends, matrix.data, strict=True))
    elif title.endswith("list"):
        entries = [(int(row[0]), int(other), 1.0) for row in rows for other in row[1:]]
    elif min(map(len, rows), default=2) < 2:
        raise ValueError(f"A line under *{title} has only one end.")
    else:
        entries = [(int(row[0]), int(row[1]), float([*row, "1"][2])) for row in rows]
    return [Edge(tail, head, is_arc, {"weight": weight}) for tail, head, weight in entries]
