"""`method="auto"`: which method suits a graph, and whether and which way up it is a hierarchy."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hypkeras.basics.checks import check_choice
from hypkeras.basics.names import are_integers
from hypkeras.graph_embedding.methods import METHODS
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.state import EmbeddingState
from hypkeras.graphs.acyclic import find_cycle, runs_to_roots
from hypkeras.graphs.forest import is_forest
from hypkeras.graphs.graph import Graph


class Choice(NamedTuple):
    """Settings with nothing left open, and what showed the graph to be a hierarchy, if anything."""

    settings: Settings
    hierarchy: str | None


def choose(
    graph: Graph, asked: Settings, directed: bool | None, start: EmbeddingState | None
) -> Choice:
    """Fill in the `method`, `closure` and `reverse` that were left open, and nothing else."""
    check_choice("method", asked.method, ["auto", *METHODS])
    method, reason = asked.method, ""
    if method == "auto" and start is not None:
        method, reason = start.settings.method, "the start has it"
    elif method == "auto" and (asked.p, asked.q) != (1, 1):
        method, reason = "walks", "`p` and `q` steer walks"

    is_undirected = directed is False or (start is not None and not start.graph.directed)
    may_look = method in ("auto", "edges") and not is_undirected
    sign = _sign_of_hierarchy(graph, asked, may_look)
    if sign is None:
        if method == "auto" and is_forest(graph):
            method, reason = "edges", "the graph is a tree"
        elif method == "auto":
            method, reason = "walks", "the graph is neither a hierarchy nor a tree"
        settings = replace(asked, method=method, closure=False, reverse=False, reason=reason)
        return Choice(settings, hierarchy=None)

    closure, reverse = asked.closure, asked.reverse
    if closure is None and start is not None:
        closure = start.settings.closure
    elif closure is None:  # whoever names both the method and the direction has said it all
        closure = may_look and not (method == "edges" and graph.directed)
    if reverse is None:
        reverse = may_look and "hierarchy" not in graph.report and _is_upside_down(graph)
    if method == "auto" or (closure, reverse) != (bool(asked.closure), bool(asked.reverse)):
        reason = f"{sign} shows a hierarchy" + ", listed parent first" * reverse
    method = "edges" if method == "auto" else method
    settings = replace(asked, method=method, closure=closure, reverse=reverse, reason=reason)
    return Choice(settings, hierarchy=sign)


def _sign_of_hierarchy(graph: Graph, asked: Settings, may_look: bool) -> str | None:
    method_is_open = asked.method == "auto"
    if asked.closure or asked.reverse:
        return "`closure`" if asked.closure else "`reverse`"
    arcs = graph.adjacency if graph.directed else graph.listed
    if not may_look or arcs is None:
        return None
    if "hierarchy" in graph.report:
        # Left to us, a cycle is an error to point out. `edges` by name maps any graph.
        return graph.report["hierarchy"] if method_is_open or not find_cycle(arcs) else None
    if not (graph.directed or method_is_open) and is_forest(graph):
        return None
    if runs_to_roots(arcs) or (_is_upside_down(graph) and not _has_sorted_ends(graph)):
        return "its shape"
    return None


def _is_upside_down(graph: Graph) -> bool:
    arcs = graph.adjacency if graph.directed else graph.listed
    return arcs is not None and runs_to_roots(arcs.T)


def _has_sorted_ends(graph: Graph) -> bool:
    """Programs write an undirected edge with its smaller number first, which means nothing."""
    if graph.listed is None or not are_integers(graph.nodes):
        return False
    tails, heads = np.array(graph.nodes)[np.array(graph.listed.nonzero())]
    return bool((tails < heads).all())
