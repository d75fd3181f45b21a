"""From a command's arguments to the graphs, labels and runs that they name."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import hypkeras as hk
from hypkeras.basics.labels import Labels
from hypkeras.basics.names import NodeIndex
from hypkeras.files.label_file import graph_labels, read_labels
from hypkeras.files.vector_file import Vectors
from hypkeras.results import Result


def say(text: str) -> None:
    print(text, file=sys.stderr)


def chosen(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def graph_file(path: Path, arguments: Namespace, directed: bool | None) -> hk.Graph:
    options = chosen(arguments, "format", "source", "target", "header", "delimiter", "comments")
    weight = (
        False if str(arguments.weight).lower() == "none" and arguments.weight else arguments.weight
    )
    graph = hk.read_graph(path, directed=directed, weight=weight, **options)
    columns = f", columns {graph.report['columns']}" if "columns" in graph.report else ""
    say(f"Read {path.name} ({graph.report['format']}{columns}): {graph.describe()}.")
    return graph


def features_file(path: Path | None) -> Vectors | None:
    if path is None:
        return None
    table = hk.read_vectors(path)
    say(f"Read {path.name}: {table.describe()}.")
    return table


def node_labels(arguments: Namespace, graph: hk.Graph) -> Labels | None:
    if arguments.labels is None:
        return None
    return _counted(graph_labels(arguments.labels, graph, arguments.label_column))


def row_labels(arguments: Namespace, names: Sequence[Any] | None, count: int) -> Labels:
    index = NodeIndex(range(count) if names is None else names)
    return _counted(read_labels(arguments.labels, index, arguments.label_column, in_order=True))


def run_labels(arguments: Namespace, run: Result) -> Labels | None:
    if isinstance(run, hk.GraphEmbedding):
        return node_labels(arguments, run.graph)
    if arguments.labels is None:
        return None
    return row_labels(arguments, run.scene().names, len(run.embedding_))


def _counted(labels: Labels) -> Labels:
    kind = "values" if labels.continuous else f"{len(labels.classes):,} classes"
    say(f"Read {kind} for {(labels.first >= 0).sum():,} of {len(labels.first):,} points.")
    return labels


def graph_run(path: Path) -> hk.GraphEmbedding:
    run = hk.load(path)
    if not isinstance(run, hk.GraphEmbedding):
        raise ValueError(f"{path} is a map, and this command needs a graph's run.")
    return run
