"""Ranking the links that a graph lacks by how likely each is."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from hypkeras.evaluation.links import held_matrix, split_arcs, split_edges
from hypkeras.graph_embedding.candidates import FEATURES, CandidateFinder, Candidates
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.training import trained_points
from hypkeras.graphs.graph import Graph

FEWEST_EDGES_TO_SPLIT = 20  # a tenth of them is then two
_CALIBRATING_NODES = 6000  # they have a few thousand held-out edges, for twenty weights
_PRIOR_PRECISION = 1.0  # each weight is expected to lie within about 1 of its uncalibrated value
_NEWTON_STEPS = 30
_LONGEST_STEP = 1.0  # in any weight; far from the optimum a full Newton step may overshoot
_TOLERANCE = 1e-3


class Links(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    chance: np.ndarray

    def take(self, places: np.ndarray) -> Links:
        return Links(*(column[places] for column in self))


@dataclass
class LinkRanker:
    """A logistic model of a link, from distance, popularity and shared neighbours."""

    finder: CandidateFinder
    weights: dict[str, float]

    def for_each(self, sources: np.ndarray, k: int, among: np.ndarray | None = None) -> Links:
        """The `k` likeliest links of each of the distinct `sources`, by source, likeliest first."""
        found = self.finder.visit(
            sources, k, among, lambda some: best_of_each(self._links(some), k)
        )
        return best_of_each(joined(found), k)

    def overall(self, k: int, among: np.ndarray | None = None) -> Links:
        """The `k` likeliest links in the whole graph, or between the nodes of the mask `among`."""
        sources = np.flatnonzero(self.finder.degree if among is None else among)
        directed = self.finder.graph.directed
        # Each link can be found from either end, so no node needs to list many.
        depth = min(k, 1 + 4 * k // max(len(sources), 1))
        found = self.finder.visit(
            sources, depth, among, lambda some: best_of_all(self._links(some), k, directed)
        )
        return best_of_all(joined(found), k, directed)

    def _links(self, candidates: Candidates) -> Links:
        weights = np.array([self.weights[name] for name in FEATURES])
        return Links(candidates.source, candidates.target, expit(candidates.features @ weights))


def hold_out(graph: Graph, seed: int) -> tuple[Graph, np.ndarray]:
    """The graph without a tenth of its edges or arcs, and their rows."""
    return split_arcs(graph, seed=seed) if graph.directed else split_edges(graph, seed=seed)


def calibrated_weights(
    graph: Graph, settings: Settings, projected: np.ndarray | None = None
) -> dict[str, float]:
    """Fitted to a held-out tenth of the edges, by an embedding that is trained afresh on the rest.

    The embedding at hand has seen every edge, and would make distance look like proof.
    """
    if graph.links().nnz // 2 < FEWEST_EDGES_TO_SPLIT:
        return dict(FEATURES)
    training, held = hold_out(graph, seed=1)
    is_held = held_matrix(graph, held)
    points = trained_points(training, settings, projected)
    finder = CandidateFinder(training, points, settings.space)
    sources = np.random.default_rng(0).permutation(np.flatnonzero(finder.degree))
    blocks = finder.visit(np.sort(sources[:_CALIBRATING_NODES]), 1, None, lambda some: some)
    source, target, features = map(np.concatenate, zip(*blocks, strict=True))
    if not len(source):
        return dict(FEATURES)
    weights = _logistic_regression(features, is_link=is_held[source, target])
    return dict(zip(FEATURES, weights.tolist(), strict=True))


def _logistic_regression(features: np.ndarray, is_link: np.ndarray) -> np.ndarray:
    """With a Gaussian prior around the uncalibrated weights, which scikit-learn's cannot take."""
    prior = np.array(list(FEATURES.values()))
    weights = prior.copy()
    features = features.astype(float)
    for _ in range(_NEWTON_STEPS):
        chance = expit(features @ weights)
        slope = features.T @ (chance - is_link) + _PRIOR_PRECISION * (weights - prior)
        curvature = (features.T * (chance * (1 - chance))) @ features
        step = np.linalg.solve(curvature + _PRIOR_PRECISION * np.eye(len(prior)), slope)
        weights -= step * min(1, _LONGEST_STEP / abs(step).max())
        if abs(step).max() < _TOLERANCE:
            break
    return weights


def joined(parts: list[Links]) -> Links:
    nothing = Links(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))
    return Links(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def best_of_each(links: Links, k: int) -> Links:
    links = links.take(np.lexsort((-links.chance, links.source)))
    rank = np.arange(len(links.source)) - links.source.searchsorted(links.source)
    return links.take(rank < k)


def best_of_all(links: Links, k: int, directed: bool) -> Links:
    """Without direction, a pair that is there both ways counts once."""
    if len(links.chance) > 2 * k:
        links = links.take(links.chance >= np.partition(links.chance, -2 * k)[-2 * k])
    links = links.take(np.argsort(-links.chance, kind="stable"))
    if not directed:
        ends = np.sort([links.source, links.target], axis=0)
        _, firsts = np.unique(ends, axis=1, return_index=True)
        links = Links(ends[0], ends[1], links.chance).take(np.sort(firsts))
    return links.take(np.arange(min(k, len(links.chance))))
