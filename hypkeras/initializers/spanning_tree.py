from dataclasses import dataclass

import keras
import numpy as np

from hypkeras.graphs.forest import Forest
from hypkeras.graphs.graph import Graph
from hypkeras.initializers.circle import community_angles, pack
from hypkeras.initializers.data_initializer import DataInitializer

_SCATTER = 0.3  # the share of its spare room that a node uses in the further dimensions
_WIDEST_HALF_ANGLE = 1.5  # just short of a right angle, at which the radius would reach zero
# The nodes of a chain have wedges of almost one size, so each level lies this much further out,
# up to a limit for the whole depth.
_LEVEL_GAP = 0.02
_MOST_LEVEL_GAPS = 2.0
_LEAF_GAP = 5.0  # keeps a hierarchy's leaf from coming between its parent and the ancestors above


@keras.saving.register_keras_serializable("hypkeras")
@dataclass(eq=False, repr=False)
class SpanningTree(DataInitializer):
    """Hyperbolic `radius * direction` `(nodes, dim)` from a tree hung from the roots or hubs.

    Each subtree gets a wedge by its size, and its top node lies at the radius from which it is
    closer than the origin to the far points of just that wedge. So ancestors start nearest, and
    greedy routes follow the tree. Siblings are ordered by the edges that the tree leaves out.

    Args:
        graph: Its nodes are the table's rows, which need float64 for any but a small tree.
        seed: For the order of siblings, and the scatter beyond two dimensions.
    """

    graph: Graph
    seed: int | None = None

    @property
    def count(self) -> int:
        return len(self.graph.nodes)

    def values(self, dim: int) -> np.ndarray:
        random = np.random.default_rng(self.seed)
        forest = Forest(self.graph)
        parent = forest.parent[:-1]
        half_angle = np.pi * forest.sizes / self.count
        order_key = _turn_from_parent(forest, community_angles(self.graph.links(), random))
        angle = forest.path_sums(pack(parent, 2 * half_angle, order_key))

        room = np.minimum(np.append(half_angle, np.pi)[parent] - half_angle, 1)[:, None]
        scatter = _SCATTER * room * random.standard_normal((self.count, dim - 2))
        aside = forest.path_sums(scatter / np.sqrt(max(dim - 2, 1)))
        direction = np.column_stack([np.cos(angle), np.sin(angle), aside])

        depth = forest.path_sums(np.ones(self.count))
        radius = -2 * np.log(np.tan(np.minimum(half_angle, _WIDEST_HALF_ANGLE) / 2))
        radius += depth * min(_LEVEL_GAP, _MOST_LEVEL_GAPS / depth.max())
        if forest.is_hierarchy:
            radius += _LEAF_GAP * (forest.sizes == 1)
        return direction * (radius / np.linalg.norm(direction, axis=1))[:, None]


def _turn_from_parent(forest: Forest, angles: np.ndarray) -> np.ndarray:
    """The angle from the mean of `angles` over its parent's subtree to that over a node's own."""
    mean = forest.subtree_sums(np.cos(angles)) + 1j * forest.subtree_sums(np.sin(angles))
    return np.angle(mean * np.append(mean, 1)[forest.parent[:-1]].conj())
