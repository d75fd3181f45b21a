"""Sarkar's construction (2011), with each edge only as long as its surroundings need."""

from dataclasses import dataclass

import keras
import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components, dijkstra

from hypkeras import geometry
from hypkeras.graphs.forest import Forest
from hypkeras.graphs.graph import Graph
from hypkeras.initializers.circle import pack
from hypkeras.initializers.data_initializer import DataInitializer

_MARGIN = 0.3  # by which a node's neighbours are closer than the nodes beyond them
_LEVEL_STEP = 0.02  # in a hierarchy, so that a node's parent is closer than its children
_BALANCING_ROUNDS = 8  # a hub's demand on the edges around it halves with each step away
_LARGEST_RADIUS = 33.0  # float64 holds a direction well enough to about here


@keras.saving.register_keras_serializable("hypkeras")
@dataclass(eq=False, repr=False)
class ExactTree(DataInitializer):
    """Hyperbolic `radius * direction` `(nodes, dim)` in which a tree's neighbours are nearest.

    Each node spreads its edges evenly round itself, in the plane of the first two axes. A tree
    that would not fit within radius 33 gets shorter edges, and is no longer exact. Of a graph
    that is not a tree, it lays out a spanning tree.

    Args:
        graph: Its nodes are the table's rows, which must be float64. An undirected tree is hung
            from its centre, and a directed one from its root.
    """

    graph: Graph

    @property
    def count(self) -> int:
        return len(self.graph.nodes)

    def values(self, dim: int) -> np.ndarray:
        forest = Forest(self.graph)
        if not forest.is_hierarchy:
            forest.hang_from(_centres(forest))
        lengths = _edge_lengths(forest)
        # Turning at each node keeps a path's end this much closer in than its length.
        turns = _turns(forest)
        shortcuts = -2 * np.log(np.cos(turns / 2))
        shortcuts[forest.path_sums(np.ones(self.count)) <= 2] = 0
        total, saved = forest.path_sums(lengths), forest.path_sums(shortcuts)
        scale = min(1.0, ((_LARGEST_RADIUS + saved) / np.maximum(total, 1e-9)).min())
        return np.pad(_laid_out(forest, scale * lengths, turns), [(0, 0), (0, dim - 2)])


def _degrees(forest: Forest) -> np.ndarray:
    """Of each node, and of the extra one that the roots hang from."""
    degree = np.bincount(forest.parent[:-1], minlength=len(forest.parent))
    degree[:-1] += (forest.parent[:-1] < len(degree) - 1) | (degree[-1] > 1)
    return degree


def _clearances(degree: np.ndarray) -> np.ndarray:
    """The edge length from which the branches at a node of this degree can never cross."""
    return -2 * np.log(np.tan(np.pi / 2 / np.maximum(degree, 2)))


def _edge_lengths(forest: Forest) -> np.ndarray:
    """Of each node's edge to its parent."""
    parent = forest.parent[:-1]
    degree = _degrees(forest)
    needed = _clearances(degree) + _MARGIN
    least = needed.copy()
    if forest.is_hierarchy:
        lengths = forest.path_maxima(least[parent])
        lengths += _LEVEL_STEP * forest.path_sums(np.ones(len(parent)))
    else:
        # A node's longest edge must be shorter than any path of two edges from it.
        for _ in range(_BALANCING_ROUNDS):
            lengths = np.maximum(least[:-1], least[parent])
            longest = np.append(lengths, 0)
            np.maximum.at(longest, parent, lengths)
            np.maximum.at(least, parent, (longest[:-1] + needed[parent]) / 2)
            least[:-1] = np.maximum(least[:-1], (longest[parent] + needed[:-1]) / 2)
        lengths = np.maximum(least[:-1], least[parent])
    is_only_root = (parent == len(parent)) & (degree[-1] == 1)
    return np.where(is_only_root, 0, lengths)


def _turns(forest: Forest) -> np.ndarray:
    """The angle between each node's edge and straight on from its parent's."""
    parent = forest.parent[:-1]
    return pack(parent, 2 * np.pi / _degrees(forest)[parent], key=forest.sizes)


def _laid_out(forest: Forest, lengths: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """Level by level. A heading is the way that a node's own edge arrives, as a complex unit."""
    parent = forest.parent
    depth = forest.path_sums(np.ones(len(lengths)))
    by_depth = np.argsort(depth, kind="stable")
    points = np.tile([0.0, 1.0, 0.0], (len(parent), 1))
    heading = np.ones(len(parent), complex)
    for rows in np.split(by_depth, np.flatnonzero(np.diff(depth[by_depth])) + 1):
        above = points[parent[rows]]
        leaving = heading[parent[rows]] * np.exp(1j * turns[rows])
        way = np.column_stack([leaving.real, leaving.imag])
        points[rows] = geometry.exponential_map(above, lengths[rows, None] * way)
        x, y = geometry.transport(way, above, points[rows]).numpy().T
        heading[rows] = x + 1j * y
    return geometry.to_tangent(points[:-1]).numpy()


def _centres(forest: Forest) -> np.ndarray:
    """The middle node of each tree's longest path, with edges as long as they will be laid out."""
    count = len(forest.parent) - 1
    children = np.flatnonzero(forest.parent[:-1] < count)
    lengths = _edge_lengths(forest)[children]
    tree = sp.csr_array((lengths, (children, forest.parent[children])), shape=(count, count))
    roots = np.flatnonzero(forest.parent[:-1] == count)
    _, component = connected_components(tree, directed=False)

    def distances(sources: np.ndarray) -> np.ndarray:
        return dijkstra(tree, directed=False, indices=sources, min_only=True)

    def largest(values: np.ndarray) -> np.ndarray:
        best = np.empty(len(roots), int)
        order = np.argsort(values, kind="stable")
        best[component[order]] = order
        return best

    from_one_end = distances(largest(distances(roots)))
    from_other_end = distances(largest(from_one_end))
    return largest(-np.maximum(from_one_end, from_other_end))
