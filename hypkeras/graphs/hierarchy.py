"""Directed graphs read as (child, ancestor): their closure, and their direct links."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.checks import check_memory
from hypkeras.graphs.acyclic import find_cycle
from hypkeras.graphs.graph import Graph, check_size


def is_hierarchy(graph: Graph) -> bool:
    return graph.directed and not find_cycle(graph.adjacency)


def reversed_graph(graph: Graph) -> Graph:
    return replace(graph, adjacency=graph.adjacency.T.tocsr(), report={**graph.report})


def closure(graph: Graph) -> Graph:
    """Link each node to all its ancestors. Given arcs keep their weight; derived ones weigh 1."""
    if cycle := find_cycle(graph.adjacency):
        names = [repr(graph.nodes[row]) for row in cycle]
        shown = names if len(names) <= 12 else [*names[:6], "…", *names[-5:]]
        raise ValueError(
            f"A hierarchy has no cycle, but here is one: {' -> '.join(shown)}. Mend it, or embed "
            "the graph as a network, with --undirected (`directed=False` in Python)."
        )
    given = reach = graph.adjacency.astype(bool)
    while True:  # each round doubles the length of the paths that are covered
        degree = np.diff(reach.indptr)
        most = int(np.minimum(reach @ degree, len(degree)).sum())
        check_memory(4 * most, "the closure of so deep a hierarchy (`closure=False` does without)")
        further = reach + reach @ reach
        check_size(len(degree), further.nnz)
        if further.nnz == reach.nnz:
            break
        reach = further
    adjacency = sp.csr_array(graph.adjacency + (reach != given).astype(graph.adjacency.dtype))
    report = {**graph.report, "derived_edges": reach.nnz - given.nnz}
    return replace(graph, adjacency=adjacency, report=report)


def direct_links(graph: Graph) -> sp.csr_array:
    """From each node to its parents: the arcs that no two others stand in for."""
    arcs = graph.adjacency.astype(bool)
    return sp.csr_array(arcs > arcs @ arcs)
