"""From a command's arguments to the graphs, labels and runs that they name."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import hypkeras as hk
from hypkeras.basics.labels import Labels
from hypkeras.basics.names import NodeIndex
from hypkeras.basics.progress import stage
from hypkeras.files.label_file import graph_labels, read_labels
from hypkeras.files.vector_table import Vectors
from hypkeras.results import Result

TEXT_OPTIONS = "header", "delimiter", "comments", "decimal", "key"


def say(text: str) -> None:
    print(text, file=sys.stderr)


def chosen(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def graph_file(path: Path, arguments: Namespace, directed: bool | None) -> hk.Graph:
    options = chosen(arguments, "format", "source", "target", "bipartite", "missing", *TEXT_OPTIONS)
    weight = (
        False if str(arguments.weight).lower() == "none" and arguments.weight else arguments.weight
    )
    with stage("Reading", verbose=not getattr(arguments, "quiet", False)):
        graph = hk.read_graph(path, directed=directed, weight=weight, **options)
    columns = f", columns {graph.report['columns']}" if "columns" in graph.report else ""
    say(f"Read {graph.report['file']} ({graph.report['format']}{columns}): {graph.describe()}.")
    return graph


def table_file(path: Path, verbose: bool = True, **options: Any) -> Vectors:
    with stage("Reading", verbose):
        table = hk.read_vectors(path, **options)
    say(f"Read {table.report['file']}: {table.describe()}.")
    return table


def features_file(path: Path | None, run: Result | None = None) -> Vectors | None:
    """For a `run`, they are read as its own were."""
    encoder = getattr(run, "encoder", None)
    return path and table_file(path, like=encoder and encoder.recipe, scale=False)  # type: ignore[return-value]


def node_labels(arguments: Namespace, graph: hk.Graph) -> Labels | None:
    if arguments.labels is None:
        return None
    return _counted(graph_labels(arguments.labels, graph, arguments.label_column))


def row_labels(arguments: Namespace, names: Sequence[Any] | None, is_kept: np.ndarray) -> Labels:
    """A file in row order also has a label for each row that was left out."""
    everyone = np.array([f"left out {row}" for row in range(len(is_kept))], object)
    everyone[is_kept] = range(len(is_kept)) if names is None else names
    labels = read_labels(
        arguments.labels, NodeIndex(everyone), arguments.label_column, in_order=True
    )
    return _counted(labels.take(np.flatnonzero(is_kept)))


def run_labels(arguments: Namespace, run: Result) -> Labels | str | None:
    if isinstance(run, hk.GraphEmbedding):
        return node_labels(arguments, run.graph)
    if arguments.labels is None or not Path(arguments.labels).exists():
        return arguments.labels  # a column, or a gene
    return row_labels(arguments, run.scene().names, np.ones(len(run.embedding_), bool))


def _counted(labels: Labels) -> Labels:
    say(f"Read {labels.describe()}.")
    return labels


def graph_run(path: Path) -> hk.GraphEmbedding:
    run = hk.load(path)
    if not isinstance(run, hk.GraphEmbedding):
        raise ValueError(f"{path} is a map, and this command needs a graph's run.")
    return run
