"""GraphML and GEXF. networkx drops nested graphs, and refuses mixed edges and newer types."""

from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from hypkeras.files.convert import Edge, from_parts
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.source import Source
from hypkeras.graphs.graph import Graph

_TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["int", "integer", "long", "short", "byte"], int),
    **dict.fromkeys(["float", "double", "bigdecimal"], float),
    "boolean": lambda text: text.lower() in ("true", "1"),
}


class _Keys:
    """The attributes that a file declares, each with a name, a type and perhaps a default."""

    def __init__(self) -> None:
        self.declared: dict[str, tuple[str, Callable]] = {}
        self.defaults: dict[str, Any] = {}

    def declare(self, element: Element, name: str, kind: str) -> None:
        key = element.get("id", "")
        self.declared[key] = element.get(name, key), _TYPES.get(element.get(kind, ""), str)
        self.defaults |= self._typed({key: element.findtext("{*}default")})

    def values(self, texts: dict[Any, str | None]) -> dict[str, Any]:
        return self.defaults | self._typed(texts)

    def _typed(self, texts: dict[Any, str | None]) -> dict[str, Any]:
        found = (
            (self.declared.get(key, (key, str)), (text or "").strip())
            for key, text in texts.items()
        )
        return {name: convert(text) for (name, convert), text in found if text}


def read_graphml(source: Source, options: EdgeOptions) -> Graph:
    root = _parsed(source)
    if root.find(".//{*}hyperedge") is not None:
        raise ValueError("It has hyperedges, which hypkeras does not read.")
    keys = {"node": _Keys(), "edge": _Keys()}
    for key in root.iterfind("{*}key"):
        for kind, declared in keys.items():
            if key.get("for", "all") in (kind, "all"):
                declared.declare(key, name="attr.name", kind="attr.type")

    def values(element: Element, kind: str) -> dict[str, Any]:
        found = keys[kind].values({one.get("key"): one.text for one in element.iterfind("{*}data")})
        drawn = element.findtext("{*}data//{*}NodeLabel")  # yEd's
        return {"label": drawn.strip(), **found} if drawn else found

    nodes = {node.get("id"): values(node, "node") for node in root.iterfind(".//{*}node")}
    edges = []
    for graph in root.iterfind(".//{*}graph"):
        usual = str(graph.get("edgedefault") == "directed")
        for edge in graph.iterfind("{*}edge"):
            is_arc = _TYPES["boolean"](edge.get("directed", usual))
            edges.append(Edge(edge.get("source"), edge.get("target"), is_arc, values(edge, "edge")))
    return from_parts(nodes, edges, options)


def read_gexf(source: Source, options: EdgeOptions) -> Graph:
    root = _parsed(source)
    keys = {"node": _Keys(), "edge": _Keys()}
    for group in root.iterfind(".//{*}attributes"):
        for attribute in group.iterfind("{*}attribute"):
            keys.get(group.get("class", ""), _Keys()).declare(attribute, name="title", kind="type")

    def values(element: Element, kind: str, own: str, convert: Callable) -> dict[str, Any]:
        given = element.iterfind("{*}attvalues/{*}attvalue")
        found = keys[kind].values(
            {one.get("for", one.get("id")): one.get("value") for one in given}
        )
        return {**found, own: convert(element.get(own))} if element.get(own) else found

    nodes = {
        node.get("id"): values(node, "node", "label", str) for node in root.iterfind(".//{*}node")
    }
    usual = next((graph.get("defaultedgetype") for graph in root.iterfind("{*}graph")), None)
    edges = [
        Edge(
            source=edge.get("source"),
            target=edge.get("target"),
            is_arc=edge.get("type", usual) == "directed",
            attributes=values(edge, "edge", "weight", float),
        )
        for edge in root.iterfind(".//{*}edge")
    ]
    return from_parts(nodes, edges, options)


def _parsed(source: Source) -> Element:
    with source.open() as file:
        return ElementTree.parse(file).getroot()
