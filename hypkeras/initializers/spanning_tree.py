"""A spanning forest hung from roots or hubs, and the points that it suggests."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components, dijkstra

from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy
from hypkeras.initializers.circle import pack


class Forest:
    """`parent[row]` is a node's parent. Roots hang from an extra last node, its own parent."""

    def __init__(self, graph: Graph) -> None:
        count, self.hierarchy = len(graph.nodes), is_hierarchy(graph)
        if self.hierarchy:  # the nearest ancestor is the one with most ancestors of its own
            arcs = graph.adjacency.tocoo()
            tails, heads, merit = arcs.row, arcs.col, np.diff(graph.adjacency.indptr)
        else:
            tails, heads = _towards_hubs(graph.links(), merit := graph.degree)
        order = np.argsort(merit[heads], kind="stable")
        self.parent = np.full(count + 1, count)
        self.parent[tails[order]] = heads[order]

    def _jumps(self) -> Iterator[np.ndarray]:
        """Each node's ancestor 1, 2, 4, ... levels up, so that depth costs only its logarithm."""
        above = self.parent
        while (above < len(above) - 1).any():
            yield above
            above = above[above]

    def path_sums(self, values: np.ndarray) -> np.ndarray:
        """Over each node and its ancestors."""
        sums = np.concatenate([values, np.zeros_like(values[:1])])
        for above in self._jumps():
            sums = sums + sums[above]
        return sums[:-1]

    def subtree_sums(self, values: np.ndarray) -> np.ndarray:
        """Over each node and its descendants."""
        sums = np.append(values, 0.0)
        for above in self._jumps():
            sums = sums + np.bincount(above, sums, len(sums))
        return sums[:-1]

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.subtree_sums(np.ones(len(self.parent) - 1))

    def points(self, dim: int, preferred: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """`radius * direction` for each node, with siblings in the order of `preferred` angles.

        Each subtree gets a wedge by its size, and its top node lies at the radius from which it
        is closer than the origin to the far points of just that wedge. So ancestors start nearest,
        and greedy routes follow the tree.
        """
        parent, count = self.parent[:-1], len(self.sizes)
        mean = self.subtree_sums(np.cos(preferred)) + 1j * self.subtree_sums(np.sin(preferred))
        key = np.angle(mean * np.append(mean, 1)[parent].conj())
        half_angle = np.pi * self.sizes / count
        angle = self.path_sums(pack(parent, 2 * half_angle, key))
        # The further dimensions scatter each node within the room that its parent leaves it.
        room = np.minimum(np.append(half_angle, np.pi)[parent] - half_angle, 1)[:, None]
        aside = 0.3 * room * random.standard_normal((count, dim - 2)) / np.sqrt(max(dim - 2, 1))
        direction = np.column_stack([np.cos(angle), np.sin(angle), self.path_sums(aside)])
        depth = self.path_sums(np.ones(count))
        radius = -2 * np.log(np.tan(np.minimum(half_angle, 1.5) / 2))
        radius += depth * min(0.02, 2 / depth.max())  # parts the nodes of a chain
        if self.hierarchy:  # a leaf must not come between its parent and the ancestors above
            radius += 5 * (self.sizes == 1)
        return direction * (radius / np.linalg.norm(direction, axis=1))[:, None]


def _towards_hubs(links: sp.csr_array, degree: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The arcs that lead one step closer to the largest hub of their component."""
    count, component = connected_components(links, directed=False)
    order, hubs = np.argsort(degree, kind="stable"), np.empty(count, int)
    hubs[component[order]] = order
    depth = dijkstra(links, indices=hubs, unweighted=True, min_only=True)
    arcs = links.tocoo()
    closer = depth[arcs.col] < depth[arcs.row]
    return arcs.row[closer], arcs.col[closer]
