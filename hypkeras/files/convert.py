"""Graphs from the objects that people already hold in memory."""

from __future__ import annotations

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.names import as_names
from hypkeras.files.columns import choose_column, choose_ends, find_weight, hierarchy_report
from hypkeras.graphs.graph import Graph, check_size


def from_names(
    sources: pd.Series, targets: pd.Series, weights: np.ndarray | None, directed: bool | None
) -> Graph:
    """Integer names are put in order; other names keep their order of first appearance."""
    if sources.dtype != targets.dtype:  # joining them would turn integers into floats
        sources, targets = sources.astype(object), targets.astype(object)
    ends = pd.concat([sources, targets], ignore_index=True)
    rows, names = pd.factorize(ends, sort=ends.dtype.kind in "iuf")
    if (rows < 0).any():
        raise ValueError(f"Edge {rows.argmin() % len(sources)} lacks a source or a target.")
    if ends.dtype.kind == "f" and (names % 1 == 0).all():  # as in an array with weights
        names = names.astype(np.int64)
    return Graph.from_rows(names, rows[: len(sources)], rows[len(sources) :], weights, directed)


def from_edges(
    edges: Any,
    directed: bool | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | bool | None = None,
) -> Graph:
    """From a DataFrame, or an array or list whose rows are `source, target[, weight]`."""
    frame = pd.DataFrame(edges if isinstance(edges, pd.DataFrame | np.ndarray) else list(edges))
    titles = list(frame.columns)
    untitled = titles == list(range(len(titles)))
    if len(frame) == 0:
        raise ValueError("The graph is empty: there are no edges.")
    if len(titles) < 2 or (untitled and len(titles) > 3):
        raise ValueError(
            f"Edges need two columns, or three with weights. Received {len(titles)} columns. "
            "Give an adjacency matrix as a SciPy sparse array."
        )
    ends = choose_ends(titles, source, target)
    if weight is None:
        column = 2 if untitled and len(titles) == 3 else find_weight(titles)
    else:
        column = None if weight is False else choose_column(titles, weight)
    weights = None
    if column is not None and column not in ends:
        weights = frame.iloc[:, column].to_numpy(float, na_value=np.nan)
    graph = from_names(frame.iloc[:, ends[0]], frame.iloc[:, ends[1]], weights, directed)
    graph.report |= hierarchy_report(titles, ends)
    return graph


def from_matrix(matrix: sp.sparray, directed: bool | None = None) -> Graph:
    """Nodes `0..n-1` in row order; directed if the matrix is not symmetric."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"An adjacency matrix must be square. Received shape {matrix.shape}.")
    check_size(matrix.shape[0], matrix.nnz)
    matrix = sp.csr_array(matrix)
    symmetric = (matrix != matrix.T).nnz == 0
    directed = not symmetric if directed is None else directed
    entries = (sp.triu(matrix) if symmetric and not directed else matrix).tocoo()
    weights = None if (entries.data == 1).all() else entries.data
    return Graph.from_rows(range(matrix.shape[0]), entries.row, entries.col, weights, directed)


def from_networkx(
    source: nx.Graph, directed: bool | None = None, weight: str | None = "weight"
) -> Graph:
    if directed and not source.is_directed():
        source = source.to_directed(as_view=True)
    row = {node: index for index, node in enumerate(source)}
    edges = list(source.edges(data=True))
    tails, heads = (np.array([row[edge[end]] for edge in edges], int) for end in (0, 1))
    weights = None
    if any(weight in data for *_, data in edges):
        weights = np.array([data.get(weight, 1) for *_, data in edges], float)
    directed = source.is_directed() if directed is None else directed
    graph = Graph.from_rows(as_names(source), tails, heads, weights, directed)
    for name, (_, data) in zip(graph.nodes, source.nodes(data=True), strict=True):
        for key, value in data.items():
            graph.attributes.setdefault(key, {})[name] = value
    return graph
