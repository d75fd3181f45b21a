"""A start in which communities point the same way."""

from dataclasses import dataclass

import keras
import numpy as np
import scipy.sparse as sp

from hypkeras.graphs.graph import Graph
from hypkeras.graphs.propagation import propagate
from hypkeras.initializers.circle import community_angles
from hypkeras.initializers.data_initializer import DataInitializer
from hypkeras.initializers.eigenvectors import leading_eigenvectors

# Rounds of averaging for each step of a typical path. Wedges have hard edges and need more.
_WEDGE_SMOOTHING = 2.0
_MODE_SMOOTHING = 1.5
_LONGEST_REACH = 8  # beyond this, averaging merges communities
_OWN_SAY = 0.9  # a little less than its neighbours', so that the two never cancel
_SPARE_MODES = 3  # the last modes of a block converge slowly
# Up to this dimension it matters that the modes are the very slowest, which takes more rounds.
_MOST_SELECTIVE_DIM = 32
_NOISE = 1e-3  # parts twins, scatters isolated nodes, and fills dimensions that lack a mode


@keras.saving.register_keras_serializable("hypkeras")
@dataclass(eq=False, repr=False)
class Communities(DataInitializer):
    """`radius * direction` `(nodes, dim)`, with the nodes of a community pointing the same way.

    A circle has room only for nested wedges of Louvain communities; with more dimensions the
    graph's leading eigenvectors do better. Averaging over neighbours then tightens either.

    Args:
        graph: Its nodes are the table's rows.
        radius: One for all nodes, or an array `(nodes,)`.
        seed: For the order of Louvain's moves, and the first guess at the eigenvectors.

    Example:

    ```python
    graph = hk.as_graph(nx.les_miserables_graph())
    start = hk.initializers.Communities(graph, seed=0)
    table = hk.layers.PolarEmbedding(len(graph.nodes), dim=8, initializer=start)
    ```
    """

    graph: Graph
    radius: float | np.ndarray = 0.6
    seed: int | None = None

    @property
    def count(self) -> int:
        return len(self.graph.nodes)

    def values(self, dim: int) -> np.ndarray:
        random = np.random.default_rng(self.seed)
        directions = self._wedges(random) if dim == 2 else self._modes(dim, random)
        return directions * np.reshape(self.radius, (-1, 1)).astype(directions.dtype)

    def _wedges(self, random: np.random.Generator) -> np.ndarray:
        links = self.graph.links()
        angles = community_angles(links, random)
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        return self._smoothed(links, directions, _WEDGE_SMOOTHING)

    def _modes(self, dim: int, random: np.random.Generator) -> np.ndarray:
        links = self.graph.links()
        rounds = 4 if dim <= _MOST_SELECTIVE_DIM else 2
        modes = leading_eigenvectors(links, count=dim + _SPARE_MODES, rounds=rounds, random=random)
        modes = self._smoothed(links, _unit(modes), _MODE_SMOOTHING)
        modes -= modes.mean(axis=0)
        widest_axes = np.linalg.eigh(modes.T @ modes)[1][:, -dim:]
        is_linked = self.graph.degree[:, None] > 0
        directions = _NOISE * random.standard_normal((self.count, dim), dtype=np.float32)
        directions[:, : widest_axes.shape[1]] += (modes @ widest_axes) * is_linked
        return _unit(directions)

    def _smoothed(self, links: sp.csr_array, vectors: np.ndarray, smoothing: float) -> np.ndarray:
        reach = min(typical_path_length(self.graph), _LONGEST_REACH)
        strength = np.repeat(links.sum(axis=1), np.diff(links.indptr))
        averaging = sp.csr_array((links.data / strength, links.indices, links.indptr), links.shape)
        for _ in range(round(smoothing * reach)):
            vectors = _unit(propagate(averaging, vectors, own=_OWN_SAY))
        return vectors


def typical_path_length(graph: Graph) -> float:
    """Steps until a neighbourhood that grows by the mean degree covers the graph."""
    degree = graph.degree[graph.degree > 0]
    return float(np.log(len(degree)) / np.log(max(degree.mean(), 2)))


def _unit(vectors: np.ndarray) -> np.ndarray:
    """In place."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.maximum(lengths, 1e-30)[:, None]
    return vectors
