"""`evaluate`: every measure that suits an embedding, beside the flat baseline if asked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hypkeras import evaluation
from hypkeras.basics.checks import check_choice
from hypkeras.basics.labels import Labels
from hypkeras.evaluation.links import pairs_to_matrix
from hypkeras.files.label_file import graph_labels
from hypkeras.geometry import to_tangent
from hypkeras.graph_embedding.embedding import GraphEmbedding
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.training import plan
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy
from hypkeras.runs.fitting import fit

TASKS = ("classification", "reconstruction", "links", "distortion", "routing")


def evaluate(
    embedding: GraphEmbedding,
    labels: Any = None,
    tasks: Sequence[str] | None = None,
    baseline: bool = False,
    verbose: int = 0,
) -> pd.DataFrame:
    """A row for each measure and a column for each geometry.

    The embedding has seen every edge, so `"links"` trains afresh without those that it tests.

    Args:
        tasks: Some of `TASKS`. By default all that the graph and its labels allow.
        baseline: Also train in flat space with the same settings, and score that.
    """
    graph, settings = embedding.graph, embedding.settings
    labels = embedding.labels if labels is None else graph_labels(labels, graph)
    if tasks is None:
        classes = labels is not None and not labels.continuous
        unsuited = {"classification": not classes, "links": graph.edge_count < 20}
        tasks = [task for task in TASKS if not unsuited.get(task)]
    for task in tasks:
        check_choice("tasks", task, TASKS)
    if "classification" in tasks and labels is None:
        raise ValueError("Classification needs labels.")
    if baseline and settings.geometry != "hyperbolic":
        raise ValueError("This embedding is flat already, so it is its own baseline.")
    columns = {settings.geometry: _score(embedding.points, graph, settings, labels, tasks, verbose)}
    if baseline:
        flat = replace(settings, geometry="euclidean")
        points = _train(graph, flat, verbose)
        columns["euclidean"] = _score(points, graph, flat, labels, tasks, verbose)
    return pd.DataFrame(columns)


def _train(graph: Graph, settings: Settings, verbose: int) -> np.ndarray:
    fit(planned := plan(graph, settings), verbose)
    return planned.model.points


def _score(
    points: np.ndarray,
    graph: Graph,
    settings: Settings,
    labels: Labels | None,
    tasks: Sequence[str],
    verbose: int,
) -> dict[str, float]:
    scores: dict[str, float] = {}
    kind = settings.geometry
    if "classification" in tasks and labels is not None:
        repeats = 10 if labels.members.shape[0] * len(labels.classes) < 100_000 else 2
        scores |= evaluation.classification(to_tangent(points).numpy(), labels, repeats=repeats)
    if "reconstruction" in tasks:
        scores |= evaluation.reconstruction(points, graph.adjacency, kind)
    if "links" in tasks:
        scores |= _held_out(graph, settings, verbose)
    if "distortion" in tasks:
        scores["distortion"] = evaluation.distortion(points, graph.links(), kind)
    if "routing" in tasks:
        scores["routing"] = evaluation.greedy_routing(points, graph.links(), kind)
    return scores


def _held_out(graph: Graph, settings: Settings, verbose: int) -> dict[str, float]:
    training, held = (
        evaluation.split_ancestors(graph) if is_hierarchy(graph) else (graph, np.empty(0))
    )
    name = "ancestor" if len(held) else "link"
    if name == "link":
        training, held = evaluation.split_edges(graph)
    points, scores = _train(training, settings, verbose), {}
    for suffix, matched in (("auc", False), ("auc_matched", True)):
        if len(others := evaluation.non_edges(graph, held, matched)):
            scores[f"{name}_{suffix}"] = evaluation.link_auc(
                points, held, others, settings.geometry
            )
    if name == "ancestor":
        wanted = pairs_to_matrix(held, len(points))
        ranks = evaluation.reconstruction(
            points, wanted, settings.geometry, known=training.adjacency
        )
        scores["ancestor_map"] = ranks["map"]
    return scores
