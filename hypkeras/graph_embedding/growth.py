"""Positions for the nodes that a graph has gained, from those of the nodes that it had."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra

from hypkeras.basics.names import listed
from hypkeras.geometry import Space
from hypkeras.graphs.graph import Graph

# The regression has nine terms. Fewer nodes than this cannot fit them, and more add nothing.
_FEWEST_EXAMPLES = 30
_MOST_EXAMPLES = 20_000
# A prediction is held between this share of the neighbours' mean radius and this far beyond
# the outermost of them.
_LEAST_RADIUS_SHARE = 0.5
_MOST_RADIUS_BEYOND = 10.0


def check_reachable(graph: Graph, known: np.ndarray) -> None:
    lost = np.flatnonzero(np.isinf(_hops_from_known(graph, known)))
    if len(lost):
        names = listed([graph.nodes[row] for row in lost])
        raise ValueError(
            "These new nodes have no path to a known node, so nothing says where they belong: "
            f"{names}. Give them an edge, or leave them out."
        )


def place_new_nodes(
    graph: Graph, tangent: np.ndarray, known: np.ndarray, space: Space, seed: int | None
) -> np.ndarray:
    """`tangent` with a position for each unknown node that has a path to a known one.

    A node points the way of its placed neighbours' midpoint. How far out it lies is learned from
    the known nodes, by regressing their radius on their own neighbours and degree.
    """
    random = np.random.default_rng(seed)
    tangent = tangent.astype(float)
    neighbourhoods = _Neighbourhoods(graph, space)
    has_known_neighbour = neighbourhoods.links @ known > 0
    examples = random.permutation(np.flatnonzero(known & has_known_neighbour))[:_MOST_EXAMPLES]
    coefficients = None
    if len(examples) >= _FEWEST_EXAMPLES:
        _, features = neighbourhoods.describe(examples, tangent, known)
        radius = np.linalg.norm(tangent[examples], axis=1)
        coefficients, *_ = np.linalg.lstsq(features, radius, rcond=1e-6)

    def move(rows: np.ndarray, placed: np.ndarray) -> None:
        direction, features = neighbourhoods.describe(rows, tangent, placed)
        mean, outermost = features[:, 0], features[:, 1]
        radius = mean if coefficients is None else features @ coefficients
        radius = np.clip(radius, _LEAST_RADIUS_SHARE * mean, outermost + _MOST_RADIUS_BEYOND)
        # Twins get room of their own, as much as a subtree has at that radius.
        room = 2 * np.exp(-radius / 2) * np.exp(-2 / np.maximum(radius - outermost, 0.2))
        scatter = random.standard_normal(direction.shape) / np.sqrt(direction.shape[1])
        direction += room[:, None] * scatter
        tangent[rows] = direction * (radius / np.linalg.norm(direction, axis=1))[:, None]

    hops = _hops_from_known(graph, known)
    reached = np.flatnonzero(np.isfinite(hops) & ~known)
    reached = reached[np.argsort(hops[reached], kind="stable")]
    placed = known.copy()
    for rows in np.split(reached, np.flatnonzero(np.diff(hops[reached])) + 1):
        move(rows, placed)
        placed[rows] = True
    move(reached, placed)  # now that new nodes can hear from one another
    return tangent


def _hops_from_known(graph: Graph, known: np.ndarray) -> np.ndarray:
    """Each node's number of edges from the nearest known one, whatever their direction."""
    return dijkstra(graph.links(), indices=np.flatnonzero(known), unweighted=True, min_only=True)


class _Neighbourhoods:
    """What a node's placed neighbours say about it. Ancestors, if it has any, speak alone."""

    def __init__(self, graph: Graph, space: Space) -> None:
        self.space = space
        self.arcs = graph.adjacency
        self.links = graph.links()
        self.out_degree = np.diff(graph.adjacency.indptr)
        self.in_degree = graph.degree - self.out_degree

    def describe(
        self, rows: np.ndarray, tangent: np.ndarray, placed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Directions, and features that begin with the neighbours' mean and largest radius."""
        owner, neighbour, share = self._voices(rows, placed)
        vectors = tangent[neighbour]
        radius = np.linalg.norm(vectors, axis=1) + 1e-12
        reach = share * self.space.circle_radius(radius).numpy()
        places = owner, np.arange(len(owner))
        pull = sp.csr_array((reach / radius, places), (len(rows), len(owner))) @ vectors + 1e-30
        length = np.linalg.norm(pull, axis=1)

        mean = np.bincount(owner, share * radius, len(rows))
        outermost = np.zeros(len(rows))
        np.maximum.at(outermost, owner, radius)
        agreement = length / np.bincount(owner, reach, len(rows))
        is_leaf = self.in_degree[rows] == 0
        features = [
            mean,
            outermost,
            agreement,
            agreement * mean,
            np.ones(len(rows)),
            np.log1p(self.out_degree[rows]),
            np.log1p(self.in_degree[rows]),
            is_leaf,
            is_leaf * mean,
        ]
        return pull / length[:, None], np.column_stack(features)

    def _voices(self, rows: np.ndarray, placed: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each neighbour that has a say: whose it is among `rows`, its row, and its share."""
        arcs = self.arcs[rows].tocoo()
        links = self.links[rows].tocoo()
        arc_counts = placed[arcs.col]
        has_arc = np.bincount(arcs.row, arc_counts, len(rows)) > 0
        link_counts = placed[links.col] & ~has_arc[links.row]
        owner = np.append(arcs.row[arc_counts], links.row[link_counts])
        neighbour = np.append(arcs.col[arc_counts], links.col[link_counts])
        weight = np.append(arcs.data[arc_counts], links.data[link_counts]).astype(float)
        return owner, neighbour, weight / np.bincount(owner, weight, len(rows))[owner]
