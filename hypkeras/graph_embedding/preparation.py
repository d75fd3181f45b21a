"""From what the user gave to the graph that is trained on."""

from __future__ import annotations

import warnings
from typing import Any

from hypkeras.files.graph_file import as_graph
from hypkeras.graph_embedding.methods import method_for
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs import hierarchy
from hypkeras.graphs.graph import Graph


def read(source: Any, settings: Settings, directed: bool | None = None) -> Graph:
    if settings.closure or settings.reverse:
        if directed is False:
            raise ValueError("`closure` and `reverse` need directed edges.")
        directed = True
    if not method_for(settings).follows_direction:
        if directed:
            raise ValueError(f"The method {settings.method!r} ignores direction. Choose another.")
        directed = False
    return as_graph(source, directed)


def prepare(graph: Graph, settings: Settings) -> Graph:
    graph = orient(graph, settings)
    if method_for(settings).reads_hierarchies and (warning := hierarchy.misreading_warning(graph)):
        warnings.warn(warning, stacklevel=3)
    if settings.largest_component:
        graph = graph.largest_component()
    return complete(graph, settings)


def orient(graph: Graph, settings: Settings) -> Graph:
    return hierarchy.reversed_graph(graph) if settings.reverse else graph


def complete(graph: Graph, settings: Settings) -> Graph:
    return hierarchy.closure(graph) if settings.closure else graph
