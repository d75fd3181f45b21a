from dataclasses import dataclass

import keras
import numpy as np

from hypkeras.graphs.graph import Graph
from hypkeras.initializers.communities import Communities
from hypkeras.initializers.data_initializer import DataInitializer
from hypkeras.initializers.spanning_tree import SpanningTree

# Nodes start this much beyond the sphere that would just give each a unit of room, which puts
# even the hubs where radius and direction have separate jobs.
_SPARE_RADIUS = 2.3
_CURVE_LEVELS = 15  # of the Hilbert curve, whose billion cells are more than there can be nodes


@keras.saving.register_keras_serializable("hypkeras")
@dataclass(eq=False, repr=False)
class Popularity(DataInitializer):
    """Hyperbolic `radius * direction` `(nodes, dim)` with hubs inside, for a `LinkModel`.

    A node's radius is the one at which a fixed distance takes in as many nodes as it has edges.
    Its direction comes from `Communities`, or on a circle from the order of `SpanningTree`.

    Args:
        graph: Its nodes are the table's rows.
        seed: For the directions.
        angles: `(nodes,)`, from a finished map in the plane, to take the directions from. In three
            dimensions their order is folded over the sphere, which keeps neighbours together.
    """

    graph: Graph
    seed: int | None = None
    angles: np.ndarray | None = None

    @property
    def count(self) -> int:
        return len(self.graph.nodes)

    def values(self, dim: int) -> np.ndarray:
        share_linked = (self.graph.degree + 0.5) / self.count
        radius = _SPARE_RADIUS - 2 / (dim - 1) * np.log(np.minimum(share_linked, 1))
        angles = self.angles
        if angles is None and dim > 2:
            return Communities(self.graph, radius=radius, seed=self.seed).values(dim)
        if dim > 3:
            raise ValueError(f"`angles` can start 2 or 3 dimensions, not {dim}.")
        if angles is None:
            x, y = SpanningTree(self.graph, seed=self.seed).values(2).T
            angles = np.arctan2(y, x)
        places = np.argsort(np.argsort(angles)) / self.count
        return radius[:, None] * (_round_circle(places) if dim == 2 else _over_sphere(places))


def _round_circle(places: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(2 * np.pi * places), np.sin(2 * np.pi * places)])


def _over_sphere(places: np.ndarray) -> np.ndarray:
    """Along a closed curve that fills each hemisphere in turn, with equal area for equal length."""
    hemisphere, within = np.divmod(2 * places, 1)
    across, up = _hilbert_curve(within)
    height = 2 * up - 1
    ring = _round_circle((hemisphere + across) / 2) * np.sqrt(1 - height**2)[:, None]
    return np.column_stack([ring, height])


def _hilbert_curve(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points of the unit square, from its finest quarters outwards."""
    cells = (places * 4**_CURVE_LEVELS).astype(np.int64)
    x = y = np.full(len(places), 0.5)
    for _ in range(_CURVE_LEVELS):
        cells, quarter = np.divmod(cells, 4)
        x, y = (
            np.choose(quarter, [y, x, 1 + x, 2 - y]) / 2,
            np.choose(quarter, [x, 1 + y, 1 + y, 1 - x]) / 2,
        )
    return x, y
