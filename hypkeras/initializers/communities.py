"""Where nodes start, read off the graph's structure."""

from __future__ import annotations

import numpy as np
import scipy.sparse as sp

from hypkeras.graphs.graph import Graph
from hypkeras.initializers.circle import community_angles
from hypkeras.initializers.eigenvectors import slow_modes


def typical_path_length(graph: Graph) -> float:
    """Steps until a neighbourhood that grows by the mean degree covers the graph."""
    degree = graph.degree[graph.degree > 0]
    return float(np.log(len(degree)) / np.log(max(degree.mean(), 2)))


def community_directions(graph: Graph, dim: int, seed: int | None = None) -> np.ndarray:
    """A unit vector for each node, `(nodes, dim)`, with communities pointing the same way.

    A circle has room for nested wedges only; with more dimensions the graph's slow modes do
    better. Averaging over neighbours then tightens either, for longer where paths are long.
    """
    random, links = np.random.default_rng(seed), graph.links()
    reach = min(typical_path_length(graph), 8)
    if dim == 2:
        angles = community_angles(links, random)
        return _smooth(links, np.column_stack([np.cos(angles), np.sin(angles)]), round(2 * reach))
    modes = slow_modes(links, dim + 8, rounds=6 if dim <= 32 else 3, random=random)
    modes = _smooth(links, _unit(modes), round(reach * 0.7))
    modes -= modes.mean(axis=0)
    axes = np.linalg.eigh(modes.T @ modes)[1][:, -dim:]
    # The noise parts twins, scatters isolated nodes, and fills dimensions that lack a mode.
    directions = 1e-3 * random.standard_normal((len(modes), dim), dtype=np.float32)
    directions[:, : axes.shape[1]] += (modes @ axes) * (graph.degree > 0)[:, None]
    return _unit(directions)


def _smooth(links: sp.csr_array, vectors: np.ndarray, rounds: int) -> np.ndarray:
    strength = np.maximum(links.sum(axis=1), 1e-30)[:, None]
    for _ in range(rounds):
        # A node's own say is a little smaller than its neighbours', so the two never cancel.
        vectors = _unit(links @ vectors / strength + 0.9 * vectors)
    return vectors


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-30)[:, None]
