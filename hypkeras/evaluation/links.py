"""Holding edges out, and telling them from non-edges by distance."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import roc_auc_score

from hypkeras.geometry import separation
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import closure, is_hierarchy


def split_edges(graph: Graph, share: float = 0.1, seed: int = 0) -> tuple[Graph, np.ndarray]:
    """A graph to train on, and the `(edges, 2)` rows of the edges that it lacks.

    A pair is held out in both directions, since distance cannot tell them apart. In a hierarchy
    with derived ancestors, see `split_ancestors`.

    Args:
        graph: The whole graph.
        share: How many of its edges to hold out.
        seed: For the choice.
    """
    pairs = np.column_stack(sp.triu(graph.links()).nonzero())
    if not 1 <= (count := round(share * len(pairs))) < len(pairs):
        raise ValueError(f"A graph of {len(pairs)} edges is too small to hold {share:.0%} out.")
    held = np.random.RandomState(seed).permutation(pairs)[:count]
    return _without(graph, np.vstack([held, held[:, ::-1]])), held


def split_arcs(graph: Graph, share: float = 0.1, seed: int = 0) -> tuple[Graph, np.ndarray]:
    """Like `split_edges`, but an arc is held out by itself, and leaves any that runs back."""
    arcs = np.column_stack(graph.adjacency.nonzero())
    held = np.random.default_rng(seed).permutation(arcs)[: round(share * len(arcs))]
    return _without(graph, held), held


def split_ancestors(graph: Graph, share: float = 0.1, seed: int = 0) -> tuple[Graph, np.ndarray]:
    """Hold out links to ancestors that are not direct parents, so that no node is cut loose.

    They follow from the rest by transitivity, so this measures whether distances have learned
    that. The graph that is returned must not be closed again.

    Args:
        graph: A hierarchy with its closure.
        share, seed: As in `split_edges`, whose results this has too.
    """
    if not is_hierarchy(graph):
        raise ValueError("Ancestors need a directed graph without cycles.")
    arcs = graph.adjacency.astype(bool)
    implied = np.column_stack(arcs.multiply(arcs @ closure(graph).adjacency.astype(bool)).nonzero())
    held = np.random.default_rng(seed).permutation(implied)[: round(share * arcs.nnz)]
    return _without(graph, held), held


def non_edges(graph: Graph, edges: np.ndarray, matched: bool = False, seed: int = 0) -> np.ndarray:
    """The rows `(pairs, 2)` of up to as many unlinked pairs as there are `edges`.

    Args:
        graph: The whole graph, with the held-out edges in it.
        edges: The rows `(edges, 2)` of those edges.
        matched: Reuse the ends of `edges`. Degree alone tells edges from uniform pairs, and this
            takes that shortcut away.
        seed: For the draws.
    """
    random, size = np.random.default_rng(seed), (20 * len(edges) + 100, 2)
    if not matched:
        pairs = random.integers(len(graph.nodes), size=size)
    elif graph.directed:
        pairs = np.column_stack([random.choice(ends, size[0]) for ends in edges.T])
    else:
        pairs = random.choice(edges.ravel(), size)
    absent = (graph.links()[pairs[:, 0], pairs[:, 1]] == 0) & (pairs[:, 0] != pairs[:, 1])
    return pairs[absent][: len(edges)]


def link_auc(
    points: np.ndarray, edges: np.ndarray, others: np.ndarray, geometry: str = "hyperbolic"
) -> float:
    """The chance that an edge is shorter than a non-edge.

    Args:
        points: Polar points `(nodes, 1 + dim)`, as in `embedding.points`.
        edges, others: The rows `(pairs, 2)` of the edges, and of the non-edges.
        geometry: The space that the points are in.
    """
    pairs = np.vstack([edges, others])
    lengths = separation(points[pairs[:, 0]], points[pairs[:, 1]], geometry).numpy()
    return float(roc_auc_score(np.arange(len(pairs)) >= len(edges), lengths))


def pairs_to_matrix(pairs: np.ndarray, count: int) -> sp.csr_array:
    at = tuple(pairs.T.astype(np.int32))
    return sp.csr_array((np.ones(len(pairs), bool), at), shape=(count, count))


def held_matrix(graph: Graph, held: np.ndarray) -> sp.csr_array:
    """The arcs of the whole graph that join the `held` pairs: both ways if it has no direction."""
    pairs = held if graph.directed else np.vstack([held, held[:, ::-1]])
    return pairs_to_matrix(pairs, len(graph.nodes))


def _without(graph: Graph, pairs: np.ndarray) -> Graph:
    removed = graph.adjacency.multiply(pairs_to_matrix(pairs, len(graph.nodes)))
    return replace(graph, adjacency=sp.csr_array(graph.adjacency - removed), report={})
