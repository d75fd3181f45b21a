"""From what the user gave to the graph that is trained on."""

from dataclasses import replace
from typing import Any

from hypkeras.basics.names import NodeIndex
from hypkeras.files.graph_file import as_graph
from hypkeras.graph_embedding.choice import Choice
from hypkeras.graph_embedding.merge import merged
from hypkeras.graph_embedding.methods import METHODS, method_for
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs import hierarchy
from hypkeras.graphs.graph import Graph


def read(source: Any, asked: Settings, directed: bool | None) -> Graph:
    if asked.closure or asked.reverse:
        if directed is False:
            raise ValueError("`closure` and `reverse` need directed edges.")
        directed = True
    if asked.method in METHODS and not METHODS[asked.method].follows_direction:
        if directed:
            raise ValueError(f"The method {asked.method!r} ignores direction. Choose another.")
        directed = False
    return as_graph(source, directed)


def prepare(graph: Graph, choice: Choice) -> Graph:
    settings = choice.settings
    if not method_for(settings).follows_direction:
        graph = graph.undirected()
    if choice.hierarchy is not None:
        graph = graph.as_listed()
        # Under the header `parent,child` the reader has turned the arcs already.
        if settings.reverse and not graph.report.get("parent_first"):
            graph = hierarchy.reversed_graph(graph)
        graph = replace(graph, report={"hierarchy": choice.hierarchy, **graph.report})
    if settings.largest_component:
        graph = graph.largest_component()
    return _complete(replace(graph, listed=None), settings)


def extended(graph: Graph, edges: Any, settings: Settings) -> Graph:
    """A prepared `graph` with more `edges`, which are read as it was unless they have a header."""
    new = as_graph(edges, graph.directed)
    if "hierarchy" not in new.report:
        new = hierarchy.reversed_graph(new) if settings.reverse else new
        if graph.directed and (settings.reverse or graph.report.get("parent_first")):
            _refuse_new_roots(new, graph)
    return _complete(merged(graph, new), settings)


def _refuse_new_roots(new: Graph, old: Graph) -> None:
    """After a file that named parents first, a user may mean bare pairs either way round."""
    is_known = NodeIndex(old.nodes).find(new.nodes) >= 0
    children, parents = new.adjacency.nonzero()
    if not is_known[parents].any() and is_known[children].any():
        child, parent = new.nodes[children[0]], new.nodes[parents[0]]
        raise ValueError(
            f"These edges would put {parent!r} above {child!r}, as a new root. Swap their ends, "
            "or if that is meant, title the columns child and parent."
        )


def _complete(graph: Graph, settings: Settings) -> Graph:
    return hierarchy.closure(graph) if settings.closure else graph
