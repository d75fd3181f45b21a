"""Directed graphs read as (child, ancestor): closure, cycles, and signs of a misread file."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.checks import check_memory
from hypkeras.graphs.acyclic import fans_in, find_cycle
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
        raise ValueError(f"A hierarchy has no cycle, but here is one: {' -> '.join(shown)}.")
    given = reach = graph.adjacency.astype(bool)
    while True:  # each round doubles the length of the paths that are covered
        degree = np.diff(reach.indptr)
        most = int(np.minimum(reach @ degree, len(degree)).sum())
        check_memory(4 * most, "the closure of so deep a hierarchy")
        further = reach + reach @ reach
        check_size(len(degree), further.nnz)
        if further.nnz == reach.nnz:
            break
        reach = further
    adjacency = sp.csr_array(graph.adjacency + (reach != given).astype(graph.adjacency.dtype))
    report = {**graph.report, "derived_edges": reach.nnz - given.nnz}
    return replace(graph, adjacency=adjacency, report=report)


def misreading_warning(graph: Graph) -> str | None:
    """What to tell a user whose edges look like a hierarchy, read undirected or upside down."""
    if not graph.directed:
        if not graph.report.get("listed_as_hierarchy"):
            return None
        return (
            "The edges look like a hierarchy but were read as undirected. If they run from child "
            "to ancestor, give --directed, and --closure if they name direct parents only "
            "(`directed=True`, `closure=True` in Python)."
        )
    if not (fans_in(graph.adjacency.T) and is_hierarchy(graph)):
        return None
    return (
        "The hierarchy looks upside down: edges should run from child to ancestor. "
        "Give or drop --reverse (`reverse=` in Python)."
    )
