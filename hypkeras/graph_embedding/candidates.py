"""The pairs of nodes that might be missing a link, each with the features that say how likely."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from hypkeras.basics.threads import pieces, run_all
from hypkeras.geometry import Space, to_tangent
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy
from hypkeras.graphs.sides import find_sides
from hypkeras.neighbours.evidence import Evidence, gather_evidence
from hypkeras.neighbours.rivals import find_rivals, log_coshes

_FEWEST_OF_A_KIND = 24  # by distance, and by shared neighbours; more rarely hold a true link
_HUBS = 8  # are candidates for every node
_PAIRS_AT_ONCE = 1 << 18
_SAMPLED_EDGES = 20_000
_PATH_SCALE = 50.0  # one path through a node of about this degree is where evidence begins


class Candidates(NamedTuple):
    """`features` has a column for each name in `FEATURES`."""

    source: np.ndarray
    target: np.ndarray
    features: np.ndarray


# Each feature, with the weight in the log-odds of a link that it has before any calibration.
FEATURES = {
    "constant": -6.0,
    "distance": -0.5,
    "distance_if_shared": 0.0,
    "has_shared": 0.0,
    "shared": 0.0,
    "shared_of_smaller": 0.0,
    "unshared_of_smaller": 0.0,
    "unshared_of_larger": 0.0,
    "resource_allocation_root": 0.0,
    "three_steps_if_shared": 0.0,
    "degree_product": 0.0,
    "resource_allocation": 1.0,
    "three_steps": 0.5,
    "larger_degree": 0.1,
    "smaller_degree": 0.1,
    # These are zero unless the graph is directed.
    "source_sends": 1.0,
    "target_receives": 1.0,
    "source_never_sends": -3.0,
    "target_never_receives": -3.0,
    "reciprocates": 0.0,
}


class CandidateFinder:
    """Draws on a graph and on an embedding's polar `points` of it."""

    def __init__(self, graph: Graph, points: np.ndarray, space: Space) -> None:
        self.graph = graph
        self.links = graph.links()
        self.degree = np.diff(self.links.indptr)
        # An arc may be returned, unless that would give a hierarchy its first cycle.
        self.known = graph.adjacency if graph.directed and not is_hierarchy(graph) else self.links
        self.sides = find_sides(graph)
        self.points = space.pair_features(to_tangent(points)).numpy()
        # In these units, distances mean the same in two embeddings of one graph.
        edges = np.column_stack(self.links.tocoo().coords)[:: self.links.nnz // _SAMPLED_EDGES + 1]
        lengths = log_coshes(self.points, *edges.T)
        self.typical_length = lengths.mean()
        self.length_spread = lengths.std() or 1.0

    def visit[Result](
        self,
        sources: np.ndarray,
        k: int,
        among: np.ndarray | None,
        use: Callable[[Candidates], Result],
    ) -> list[Result]:
        """What `use` makes of the candidates, a block of `sources` at a time.

        Each source has at least `k` candidates, if the mask `among` leaves it that many.
        """
        among = self.degree > 0 if among is None else among
        groups = [(sources, among)]
        if self.sides is not None:
            side = self.sides.side
            groups = [(sources[side[sources] == one], among & (side != one)) for one in (0, 1)]
        count = min(max(k, _FEWEST_OF_A_KIND), len(self.degree))
        tasks = []
        for group, allowed in groups:
            random = np.random.default_rng(0)
            nearest = find_rivals(self.points, self.known, count, random, group, allowed)
            hubs = np.argsort(-self.degree * allowed, kind="stable")[:_HUBS].astype(np.int32)
            for some in pieces(len(group), 1 + _PAIRS_AT_ONCE // (3 * count)):
                tasks.append(partial(self._block, group[some], nearest[some], hubs, allowed, use))
        return run_all(tasks)

    def _block[Result](
        self,
        sources: np.ndarray,
        nearest: np.ndarray,
        hubs: np.ndarray,
        among: np.ndarray,
        use: Callable[[Candidates], Result],
    ) -> Result:
        evidence = gather_evidence(
            self.links,
            self.known,
            share=1 / np.maximum(self.degree, 1),
            sources=sources,
            suggested=np.hstack([nearest, np.tile(hubs, (len(sources), 1))]),
            among=among,
            count=nearest.shape[1],
        )
        if self.sides is not None:
            in_one_part = self.sides.part[evidence.source] == self.sides.part[evidence.target]
            evidence = Evidence(*(column[in_one_part] for column in evidence))
        features = self._features(evidence)
        columns = np.zeros((len(FEATURES), len(evidence.source)), np.float32)
        for column, name in zip(columns, FEATURES, strict=True):
            column[:] = features.get(name, 0)
        return use(Candidates(evidence.source, evidence.target, columns.T))

    def _features(self, evidence: Evidence) -> dict[str, np.ndarray | float]:
        source, target = evidence.source, evidence.target
        lengths = log_coshes(self.points, source, target)
        # The few pairs that are very far apart must not set the weight of distance.
        distance = np.arcsinh((lengths - self.typical_length) / self.length_spread)
        smaller = np.minimum(self.degree[source], self.degree[target], dtype=np.float32)
        larger = np.maximum(self.degree[source], self.degree[target], dtype=np.float32)
        has_shared = evidence.common > 0
        three_steps = np.log1p(_PATH_SCALE * evidence.three_step)
        features = {
            "constant": 1.0,
            "distance": distance,
            "distance_if_shared": distance * has_shared,
            "has_shared": has_shared,
            "shared": np.log1p(evidence.common),
            "shared_of_smaller": evidence.common / (1 + smaller),
            "resource_allocation": np.log1p(_PATH_SCALE * evidence.two_step),
            "unshared_of_smaller": np.log1p(smaller - evidence.common),
            "unshared_of_larger": np.log1p(larger - evidence.common),
            "resource_allocation_root": np.sqrt(evidence.two_step),
            "three_steps": three_steps,
            "three_steps_if_shared": three_steps * has_shared,
            "degree_product": np.log1p(smaller) * np.log1p(larger),
            "larger_degree": np.log1p(larger),
            "smaller_degree": np.log1p(smaller),
        }
        return features | self._direction_features(source, target)

    def _direction_features(self, source: np.ndarray, target: np.ndarray) -> dict[str, np.ndarray]:
        if not self.graph.directed or not len(source):
            return {}
        sent = np.diff(self.graph.adjacency.indptr)
        received = self.graph.degree - sent
        return {
            "source_sends": np.log((1 + sent[source]) / (1 + received[source])),
            "target_receives": np.log((1 + received[target]) / (1 + sent[target])),
            "source_never_sends": sent[source] == 0,
            "target_never_receives": received[target] == 0,
            "reciprocates": self.graph.adjacency[target, source] > 0,
        }
