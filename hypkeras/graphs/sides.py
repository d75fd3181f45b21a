"""Whether a graph has two sides, such as users and items, with every edge between them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from hypkeras.graphs.forest import Forest
from hypkeras.graphs.graph import Graph

# Any tree has two sides. Each independent cycle that agrees halves the odds that they are chance.
_FEWEST_CYCLES = 4


class Sides(NamedTuple):
    """Two nodes may be linked if they are in one `part` and differ in `side`."""

    side: np.ndarray
    part: np.ndarray


def find_sides(graph: Graph) -> Sides | None:
    """From networkx's node attribute `bipartite`, or else from the edges if they leave no doubt."""
    tails, heads = graph.adjacency.tocoo().coords
    one_part = np.zeros(len(graph.nodes), int)
    marks = graph.attributes.get("bipartite", {})
    if marks and all(node in marks for node in graph.nodes):
        side = np.array([marks[node] != marks[graph.nodes[0]] for node in graph.nodes])
        if (side[tails] != side[heads]).all():
            return Sides(side, one_part)
    parts, part = connected_components(graph.adjacency, directed=False)
    if graph.links().nnz // 2 - len(graph.nodes) + parts < _FEWEST_CYCLES:
        return None
    is_tail = np.diff(graph.adjacency.indptr) > 0
    if graph.directed and not is_tail[heads].any():
        return Sides(is_tail, one_part)
    # Nothing says which side of one component goes with which side of another.
    side = _alternating(graph)
    return Sides(side, part) if (side[tails] != side[heads]).all() else None


def with_sides(graph: Graph) -> Graph:
    """The graph with the attribute `bipartite`, as its edges imply it."""
    tails, heads = graph.adjacency.tocoo().coords
    side = _alternating(graph)
    if (side[tails] == side[heads]).any():
        raise ValueError("The graph does not have two sides: it has a cycle of odd length.")
    marks = dict(zip(graph.nodes, side.astype(int).tolist(), strict=True))
    return replace(graph, attributes={**graph.attributes, "bipartite": marks})


def _alternating(graph: Graph) -> np.ndarray:
    return Forest(graph.undirected()).path_sums(np.ones(len(graph.nodes), int)) % 2 == 0
