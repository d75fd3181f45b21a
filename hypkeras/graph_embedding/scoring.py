"""Every measure that suits a graph embedding, beside its start and its flat twin if asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras import evaluation
from hypkeras.basics.checks import check_choice
from hypkeras.basics.labels import Labels
from hypkeras.evaluation.classification import classification_in_bounded_time
from hypkeras.evaluation.links import pairs_to_matrix
from hypkeras.files.label_file import graph_labels
from hypkeras.geometry import to_tangent
from hypkeras.graph_embedding.candidates import CandidateFinder
from hypkeras.graph_embedding.embedding import GraphEmbedding
from hypkeras.graph_embedding.features.rows import for_nodes
from hypkeras.graph_embedding.missing_links import (
    FEWEST_EDGES_TO_SPLIT,
    LinkRanker,
    calibrated_weights,
)
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.top_of_list import top_of_list
from hypkeras.graph_embedding.training import trained_points
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy

TASKS = ("classification", "reconstruction", "links", "distortion", "routing")


def score_embedding(
    embedding: GraphEmbedding,
    labels: Any,
    tasks: Sequence[str] | None,
    baseline: bool,
    verbose: int,
    features: Any,
) -> pd.DataFrame:
    graph, settings = embedding.graph, embedding.settings
    encoder = embedding.encoder
    projected = None if encoder is None else encoder.projected
    if features is not None:
        if encoder is None or not embedding.has_points_from_features:
            raise ValueError("`data` is for features, and these points come from edges alone.")
        projected = encoder.project(for_nodes(features, graph, graph, encoder.recipe))
    lacks_features = embedding.has_points_from_features and projected is None
    labels = embedding.labels if labels is None else graph_labels(labels, graph)
    if tasks is None:
        is_unsuited = {
            "classification": labels is None or labels.continuous,
            "links": graph.edge_count < FEWEST_EDGES_TO_SPLIT or lacks_features,
        }
        tasks = [task for task in TASKS if not is_unsuited.get(task)]
    for task in tasks:
        check_choice("tasks", task, TASKS)
    if baseline and not settings.space.curved:
        raise ValueError("This embedding is flat already, so it is its own baseline.")
    if lacks_features and (baseline or "links" in tasks):
        projected = embedding.training_features  # which says what to do
    scorer = _Scorer(graph, settings, labels, tasks, verbose, projected)
    columns = {settings.geometry: scorer.scores(embedding.points)}
    if baseline:
        for name, change in {
            "euclidean": {"geometry": "euclidean"},
            "start": {"epochs": 0},
        }.items():
            other = replace(scorer, settings=replace(settings, **change))  # type: ignore[arg-type]
            columns[name] = other.scores(other.train(graph))
    return pd.DataFrame(columns)


@dataclass
class _Scorer:
    graph: Graph
    settings: Settings
    labels: Labels | None
    tasks: Sequence[str]
    verbose: int
    projected: np.ndarray | None

    def train(self, graph: Graph) -> np.ndarray:
        return trained_points(graph, self.settings, self.projected, self.verbose)

    def scores(self, points: np.ndarray) -> dict[str, float]:
        geometry = self.settings.geometry
        scores: dict[str, float] = {}
        if "classification" in self.tasks:
            scores |= classification_in_bounded_time(to_tangent(points).numpy(), self.labels)
        if "reconstruction" in self.tasks:
            scores |= evaluation.reconstruction(points, self.graph.adjacency, geometry)
        if "links" in self.tasks:
            scores |= self._held_out_scores()
        if "distortion" in self.tasks:
            scores["distortion"] = evaluation.distortion(points, self.graph.links(), geometry)
        if "routing" in self.tasks:
            scores["routing"] = evaluation.greedy_routing(points, self.graph.links(), geometry)
        return scores

    def _held_out_scores(self) -> dict[str, float]:
        if is_hierarchy(self.graph):
            training, held = evaluation.split_ancestors(self.graph)
            if len(held):
                points = self.train(training)
                wanted = pairs_to_matrix(held, len(points))
                ranks = evaluation.reconstruction(
                    points, wanted, self.settings.geometry, known=training.adjacency
                )
                return self._areas("ancestor", points, held) | {"ancestor_map": ranks["map"]}
        training, held = evaluation.split_edges(self.graph)
        points = self.train(training)
        finder = CandidateFinder(training, points, self.settings.space)
        ranker = LinkRanker(finder, calibrated_weights(training, self.settings, self.projected))
        lost = sp.csr_array(self.graph.adjacency != training.adjacency)
        return self._areas("link", points, held) | top_of_list(ranker, lost)

    def _areas(self, prefix: str, points: np.ndarray, held: np.ndarray) -> dict[str, float]:
        areas = {}
        for name, matched in {f"{prefix}_auc": False, f"{prefix}_auc_matched": True}.items():
            others = evaluation.non_edges(self.graph, held, matched=matched)
            if len(others):
                areas[name] = evaluation.link_auc(points, held, others, self.settings.geometry)
        return areas
