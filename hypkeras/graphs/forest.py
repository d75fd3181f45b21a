"""A spanning forest, hung from a hierarchy's roots or from a network's hubs."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components, dijkstra

from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy


class Forest:
    """`parent[row]` is a node's parent. Roots hang from an extra last node, its own parent."""

    def __init__(self, graph: Graph) -> None:
        count = len(graph.nodes)
        self.is_hierarchy = is_hierarchy(graph)
        if self.is_hierarchy:  # the nearest ancestor is the one with most ancestors of its own
            merit = np.diff(graph.adjacency.indptr)
            tails, heads = graph.adjacency.tocoo().coords
        else:
            merit = graph.degree
            tails, heads = _towards_hubs(graph.links(), merit)
        best_last = np.argsort(merit[heads], kind="stable")
        self.parent = np.full(count + 1, count)
        self.parent[tails[best_last]] = heads[best_last]

    def hang_from(self, roots: np.ndarray) -> None:
        """Make these the roots, one for each tree."""
        top = len(self.parent) - 1
        for node in roots.tolist():
            below = top
            while node != top:
                self.parent[node], below, node = below, node, self.parent[node]
        vars(self).pop("sizes", None)

    def path_sums(self, values: np.ndarray) -> np.ndarray:
        """Over each node and its ancestors."""
        return self._along_paths(values, np.add)

    def path_maxima(self, values: np.ndarray) -> np.ndarray:
        """Of positive values, over each node and its ancestors."""
        return self._along_paths(values, np.maximum)

    def _along_paths(self, values: np.ndarray, combine: np.ufunc) -> np.ndarray:
        results = np.concatenate([values, np.zeros_like(values[:1])])
        for above in self._jumps():
            results = combine(results, results[above])
        return results[:-1]

    def subtree_sums(self, values: np.ndarray) -> np.ndarray:
        """Over each node and its descendants."""
        sums = np.append(values, 0.0)
        for above in self._jumps():
            sums = sums + np.bincount(above, sums, len(sums))
        return sums[:-1]

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.subtree_sums(np.ones(len(self.parent) - 1))

    def _jumps(self) -> Iterator[np.ndarray]:
        """Each node's ancestor 1, 2, 4, ... levels up, so that depth costs only its logarithm."""
        above = self.parent
        while (above < len(above) - 1).any():
            yield above
            above = above[above]


def is_forest(graph: Graph) -> bool:
    """Whether it has no cycle, even where its arcs may be followed backwards."""
    count = len(graph.nodes)
    if graph.adjacency.nnz >= 2 * count:
        return False
    trees, _ = connected_components(graph.adjacency, directed=False)
    return graph.links().nnz // 2 == count - trees


def _towards_hubs(links: sp.csr_array, degree: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The arcs that lead one step closer to the largest hub of their component."""
    count, component = connected_components(links, directed=False)
    largest_last = np.argsort(degree, kind="stable")
    hubs = np.empty(count, int)
    hubs[component[largest_last]] = largest_last
    depth = dijkstra(links, indices=hubs, unweighted=True, min_only=True)
    tails, heads = links.tocoo().coords
    is_closer = depth[heads] < depth[tails]
    return tails[is_closer], heads[is_closer]
