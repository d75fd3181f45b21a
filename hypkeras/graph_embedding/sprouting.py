"""Positions for the new nodes of a hierarchy or a tree, each beyond its parents."""

import numpy as np
import scipy.sparse as sp

from hypkeras.geometry import Space, from_tangent
from hypkeras.graphs.forest import Forest, is_forest
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import direct_links, is_hierarchy

# In the hyperbolic plane a cone this wide keeps well clear of the parent's own siblings.
_WIDEST_TURN = np.pi / 3
_SHORTEST_LINK = 0.1
_SAMPLED_LINKS = 10_000


def parent_links(graph: Graph, tangent: np.ndarray, known: np.ndarray) -> sp.csr_array | None:
    """From child to parent, if the graph has such. A tree hangs from its innermost known node."""
    if is_hierarchy(graph):
        return direct_links(graph)
    if not is_forest(graph):
        return None
    forest, count = Forest(graph.undirected()), len(known)
    outermost_first = np.argsort(-np.where(known, np.linalg.norm(tangent, axis=1), np.inf))
    is_root = forest.parent[:-1] == count
    tree = forest.path_maxima(np.where(is_root, 1 + np.arange(count), 0))
    innermost = np.full(count + 1, -1)
    innermost[tree[outermost_first]] = outermost_first
    forest.hang_from(innermost[innermost >= 0])
    children = np.flatnonzero(forest.parent[:-1] < count)
    ends = children, forest.parent[children]
    return sp.csr_array((np.ones(len(children), bool), ends), shape=(count, count))


def typical_link(parents: sp.csr_array, tangent: np.ndarray, space: Space) -> float:
    """The median length of a link."""
    ends = np.array(parents.nonzero())[:, :: parents.nnz // _SAMPLED_LINKS + 1]
    if not ends.size:
        return 1.0
    lengths = space.distance(*from_tangent(tangent[ends].astype(float)))
    return max(float(np.median(lengths)), _SHORTEST_LINK)


def sprout(
    parents: sp.csr_array, tangent: np.ndarray, known: np.ndarray, space: Space, seed: int | None
) -> np.ndarray:
    """`tangent`, with each unknown node one link beyond its outermost parent, from the top down.

    A node that has known ones below it stops short of them instead.
    """
    random = np.random.default_rng(seed)
    tangent = tangent.astype(float)
    length = typical_link(parents[known][:, known], tangent[known], space)
    below = _innermost_known_below(parents, tangent, known)
    waiting = np.flatnonzero(~known)
    is_placed = known.copy()
    while len(waiting):
        is_ready = parents[waiting] @ ~is_placed == 0
        rows, waiting = waiting[is_ready], waiting[~is_ready]
        above = _outermost(parents[rows], tangent)
        is_inner = below[rows] >= 0
        is_outer = ~is_inner & (above >= 0)
        tangent[rows[is_outer]] = _beyond(tangent[above[is_outer]], length, space, random)
        # Half way out from the parent, or for a new root from the origin, towards the child.
        child = tangent[below[rows[is_inner]]]
        least = np.where(above[is_inner] >= 0, _radius(tangent[above[is_inner]]), 0)
        radius = np.maximum((least + _radius(child)) / 2, least * (1 + 1e-6))
        tangent[rows[is_inner]] = child * (radius / np.maximum(_radius(child), 1e-300))[:, None]
        is_placed[rows] = True
    return tangent


def _beyond(
    tangent: np.ndarray, length: float, space: Space, random: np.random.Generator
) -> np.ndarray:
    outwards = from_tangent(tangent).numpy()[:, 1:]
    sideways = random.standard_normal(tangent.shape)
    sideways -= outwards * (sideways * outwards).sum(axis=1, keepdims=True)
    sideways /= _radius(sideways)[:, None]
    turn = random.uniform(0, _WIDEST_TURN, (len(tangent), 1))
    steps = length * (np.cos(turn) * outwards + np.sin(turn) * sideways)
    return np.asarray(space.geodesic_step(tangent, steps))


def _outermost(links: sp.csr_array, tangent: np.ndarray) -> np.ndarray:
    """The head of each row's links that lies farthest out, or -1."""
    owners, heads = links.nonzero()
    innermost_first = np.argsort(_radius(tangent[heads]))
    outermost = np.full(links.shape[0], -1)
    outermost[owners[innermost_first]] = heads[innermost_first]
    return outermost


def _innermost_known_below(
    parents: sp.csr_array, tangent: np.ndarray, known: np.ndarray
) -> np.ndarray:
    """For each unknown node, the known descendant nearest to the origin, or -1."""
    children, above = parents.nonzero()
    children, above = children[~known[above]], above[~known[above]]
    radius = np.append(_radius(tangent), np.inf)
    below = np.where(known, np.arange(len(known)), -1)
    while (is_better := radius[below[children]] < radius[below[above]]).any():
        offers = below[children[is_better]]
        outermost_first = np.argsort(-radius[offers])
        below[above[is_better][outermost_first]] = offers[outermost_first]
    return below


def _radius(tangent: np.ndarray) -> np.ndarray:
    return np.linalg.norm(tangent, axis=1)
