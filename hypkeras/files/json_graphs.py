"""Graphs in JSON: nodes and links, nested children, or records of edges."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from hypkeras.basics.names import listed
from hypkeras.files.convert import Edge, from_parts
from hypkeras.files.edge_list import from_table, positional
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.paths import Path, from_paths
from hypkeras.files.source import Source
from hypkeras.files.table import from_records, json_records
from hypkeras.graphs.graph import Graph

_NAME_KEYS = "name", "label", "title", "text", "id", "key"


def read_json(source: Source, options: EdgeOptions) -> Graph:
    records = json_records(source.text())
    if not records:
        raise ValueError("It is empty.")
    if all(isinstance(record, list) for record in records):
        return positional(pd.DataFrame(records), options)
    if not all(isinstance(record, dict) for record in records):
        raise ValueError("It is a list of values, not of edges or of nodes.")
    document = records[0].get("elements", records[0].get("graph", {}))  # Cytoscape's, and JGF
    document = document if isinstance(document, dict) and "nodes" in document else records[0]
    if "nodes" in document and {"links", "edges"} & set(document):
        return _from_node_links(document, options)
    if any(_name_key(record) and _children(record) for record in records):
        entries = dict(entry for record in records for entry in _walk_records(record, ()))
        return from_paths(entries, entries)
    if len(records) == 1 and any(isinstance(value, dict | list) for value in document.values()):
        return _from_mapping(document, options)
    return from_table(from_records(records), options)


def _from_node_links(document: dict[str, Any], options: EdgeOptions) -> Graph:
    nodes = document["nodes"]
    if isinstance(nodes, dict):
        nodes = [{"id": key, **value} for key, value in nodes.items()]
    records = [one.get("data", one) if isinstance(one, dict) else {"id": one} for one in nodes]
    links = [one.get("data", one) for one in document.get("links") or document.get("edges", [])]
    keys = ("source", "target") if all("source" in link for link in links) else ("from", "to")
    if not all(key in link for link in links for key in keys):
        raise ValueError("Each of its links needs a source and a target.")
    key = next((key for key in ("id", *_NAME_KEYS) if all(key in one for one in records)), None)
    ids = [_hashable(one[key]) if key else row for row, one in enumerate(records)]
    ends = [[_hashable(link[end]) for end in keys] for link in links]
    used = {end for pair in ends for end in pair}
    if not used <= set(ids) and used <= set(range(len(ids))):  # as in D3's older files
        ends = [[ids[end] for end in pair] for pair in ends]
    elif unknown := used - set(ids):
        names = listed(sorted(unknown, key=str))
        raise ValueError(f"Its links name {names}, which are not among its nodes.")
    is_directed = bool(document.get("directed"))
    edges = [Edge(a, b, is_directed, link) for (a, b), link in zip(ends, links, strict=True)]
    plain = [{name: value for name, value in one.items() if name != key} for one in records]
    return from_parts(dict(zip(ids, plain, strict=True)), edges, options, relabel=False)


def _hashable(name: Any) -> Any:
    name = name.get("id") if isinstance(name, dict) else name
    return tuple(name) if isinstance(name, list) else name


def _name_key(record: dict[str, Any]) -> str | None:
    return next((key for key in _NAME_KEYS if isinstance(record.get(key), str | int)), None)


def _children(record: dict[str, Any]) -> list:
    if isinstance(record.get("children"), list):
        return record["children"]
    lists = (value for value in record.values() if isinstance(value, list) and value)
    return next((one for one in lists if isinstance(one[0], dict) and _name_key(one[0])), [])


def _walk_records(record: Any, above: Path) -> Iterator[tuple[Path, dict]]:
    """As in `{"name": "a", "children": [...]}`."""
    record = record if isinstance(record, dict) else {"name": str(record)}
    if (key := _name_key(record)) is None:
        raise ValueError(f"A node under {' > '.join(above)!r} has no name.")
    path = (*above, str(record[key]))
    yield (
        path,
        {
            name: one
            for name, one in record.items()
            if name != key and isinstance(one, str | int | float)
        },
    )
    for child in _children(record):
        yield from _walk_records(child, path)


def _from_mapping(document: dict[str, Any], options: EdgeOptions) -> Graph:
    """`{"a": {"b": ["c"]}}` nests. If what is listed recurs as a key, the lists are neighbours."""
    lists = [value for value in document.values() if isinstance(value, list)]
    names = [name for value in lists for name in value]
    is_flat = len(lists) == len(document) and all(isinstance(name, str | int) for name in names)
    if is_flat and any(str(name) in document for name in names):
        pairs = [(key, str(name)) for key, value in document.items() for name in value or [""]]
        return positional(pd.DataFrame(pairs), options)
    return from_paths(_walk_mapping(document, ()))


def _walk_mapping(value: Any, above: Path) -> Iterator[Path]:
    if isinstance(value, dict) and _name_key(value) and above:
        yield from (path for path, _ in _walk_records(value, above))
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield (*above, key)
            yield from _walk_mapping(inner, (*above, key))
    elif isinstance(value, list):
        for inner in value:
            if isinstance(inner, dict | list):
                yield from _walk_mapping(inner, above)
            else:
                yield (*above, str(inner))
    elif isinstance(value, str) and value:
        place = " > ".join(above)
        raise ValueError(f"{value!r}, at {place!r}, may be a node or a note. Put nodes in a list.")
