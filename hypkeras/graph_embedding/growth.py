"""Positions for the nodes that a graph has gained, from those of the nodes that it had."""

from __future__ import annotations

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra

from hypkeras.geometry import Geometry
from hypkeras.graphs.graph import Graph

_SAMPLE = 20_000


def hops_from_known(graph: Graph, known: np.ndarray) -> np.ndarray:
    """Each node's number of edges from the nearest known one, whatever their direction."""
    return dijkstra(graph.links(), indices=np.flatnonzero(known), unweighted=True, min_only=True)


def place_new_nodes(
    graph: Graph, tangent: np.ndarray, known: np.ndarray, geometry: Geometry, seed: int | None
) -> np.ndarray:
    """`tangent` with a position for each unknown node that has a path to a known one.

    A node points the way of its placed neighbours' midpoint. How far out it lies is learned from
    the known nodes, by regressing their radius on their own neighbours and degree. That puts a
    leaf beyond its parent in a hierarchy, and a node among its neighbours in a community.
    """
    random, tangent = np.random.default_rng(seed), tangent.astype(float)
    hops, guide = hops_from_known(graph, known), _Guide(graph, geometry)
    sample = random.permutation(np.flatnonzero(known & (guide.links @ known > 0)))[:_SAMPLE]
    weights = None
    if len(sample) >= 30:
        features = guide.read(sample, tangent, known)[1]
        radius = np.linalg.norm(tangent[sample], axis=1)
        weights = np.linalg.lstsq(features, radius, rcond=1e-6)[0]

    def move(rows: np.ndarray, placed: np.ndarray) -> None:
        direction, features = guide.read(rows, tangent, placed)
        radius = features[:, 0] if weights is None else features @ weights
        radius = np.clip(radius, 0.5 * features[:, 0], features[:, 1] + 10)
        # Twins get room of their own, as much as a subtree has at that radius.
        room = 2 * np.exp(-radius / 2) * np.exp(-2 / np.maximum(radius - features[:, 1], 0.2))
        direction += (
            room[:, None] * random.standard_normal(direction.shape) / len(direction.T) ** 0.5
        )
        tangent[rows] = direction * (radius / np.linalg.norm(direction, axis=1))[:, None]

    reached, placed = np.flatnonzero(np.isfinite(hops) & ~known), known.copy()
    reached = reached[np.argsort(hops[reached], kind="stable")]
    for rows in np.split(reached, np.flatnonzero(np.diff(hops[reached])) + 1):
        move(rows, placed)
        placed[rows] = True
    move(reached, placed)  # now that new nodes can hear from one another
    return tangent


class _Guide:
    """What a node's placed neighbours say about it. Ancestors, if it has any, speak alone."""

    def __init__(self, graph: Graph, geometry: Geometry) -> None:
        self.outward, self.links, self.geometry = graph.adjacency, graph.links(), geometry
        self.inward = graph.degree - np.diff(graph.adjacency.indptr)

    def read(
        self, rows: np.ndarray, tangent: np.ndarray, placed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Directions, and features that begin with the neighbours' mean and largest radius."""
        outward, links = self.outward[rows].tocoo(), self.links[rows].tocoo()
        led = np.bincount(outward.row, placed[outward.col], len(rows)) > 0
        first, second = placed[outward.col], placed[links.col] & ~led[links.row]
        row = np.append(outward.row[first], links.row[second])
        vectors = tangent[np.append(outward.col[first], links.col[second])]
        share = np.append(outward.data[first], links.data[second]).astype(float)
        share /= np.bincount(row, share, len(rows))[row]
        radius, largest = np.linalg.norm(vectors, axis=1) + 1e-12, np.zeros(len(rows))
        np.maximum.at(largest, row, radius)
        reach = np.sinh(radius) / radius if self.geometry == "hyperbolic" else 1
        at = row, np.arange(len(row))
        pull = sp.csr_array((share * reach, at), (len(rows), len(row))) @ vectors + 1e-30
        length, mean = np.linalg.norm(pull, axis=1), np.bincount(row, share * radius, len(rows))
        agreement = length / np.bincount(row, share * reach * radius, len(rows))
        outgoing, incoming = np.bincount(outward.row, minlength=len(rows)), self.inward[rows]
        features = [mean, largest, agreement, agreement * mean, np.ones(len(rows))]
        features += [np.log1p(outgoing), np.log1p(incoming), incoming == 0, mean * (incoming == 0)]
        return pull / length[:, None], np.column_stack(features)
