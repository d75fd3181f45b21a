"""Graphs from networkx, and from the nodes and edges that a parser has found."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from hypkeras.basics.names import as_names
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.graphs.graph import Graph


class Edge(NamedTuple):
    source: Any
    target: Any
    is_arc: bool
    attributes: dict[str, Any]


def from_networkx(
    source: nx.Graph, directed: bool | None = None, weight: str | None = "weight"
) -> Graph:
    is_arc = source.is_directed()
    edges = [Edge(tail, head, is_arc, data) for tail, head, data in source.edges(data=True)]
    return _build(dict(source.nodes(data=True)), edges, directed, weight)


def from_parts(
    nodes: dict[Any, dict], edges: list[Edge], options: EdgeOptions, relabel: bool = True
) -> Graph:
    """With `relabel`, nodes take their labels or names if each has its own, and else their ids."""
    keys = {key for edge in edges for key in edge.attributes}
    weight = options.weight
    if weight is None:
        weight = next((key for key in ("weight", "Weight", "value") if key in keys), False)
    elif weight is not False and weight not in keys:
        raise ValueError(f"No edge has the attribute {weight!r}. There are: {sorted(keys)}.")
    for edge in edges:  # which a file need not have declared
        nodes.setdefault(edge.source, {})
        nodes.setdefault(edge.target, {})
    names = None
    for key in ("label", "name") if relabel else ():
        labels = [data.get(key) for data in nodes.values()]
        if names is None and len(set(map(str, labels)) - {"None", ""}) == len(nodes):
            names, nodes = labels, {node: {**data, "id": node} for node, data in nodes.items()}
    return _build(nodes, edges, options.directed, None if weight is False else str(weight), names)


def _build(
    nodes: dict[Any, dict],
    edges: list[Edge],
    directed: bool | None,
    weight: str | None,
    names: list[Hashable] | None = None,
) -> Graph:
    """In a directed graph, an edge that is no arc runs both ways."""
    directed = any(edge.is_arc for edge in edges) if directed is None else directed
    if directed:
        both_ways = (edge for edge in edges if not edge.is_arc and edge.source != edge.target)
        edges = edges + [
            edge._replace(source=edge.target, target=edge.source) for edge in both_ways
        ]
    row = {node: index for index, node in enumerate(nodes)}
    tails, heads = (np.array([row[edge[end]] for edge in edges], int) for end in (0, 1))
    weights = None
    if any(weight in edge.attributes for edge in edges):
        weights = np.array([edge.attributes.get(str(weight), 1) for edge in edges], float)
    graph = Graph.from_rows(as_names(names or nodes), tails, heads, weights, directed)
    for name, data in zip(graph.nodes, nodes.values(), strict=True):
        for key, value in data.items():
            graph.attributes.setdefault(key, {})[name] = value
    return graph
