from typing import Any

import keras
import numpy as np
from scipy.sparse.csgraph import connected_components

from hypkeras.basics.checks import check_count
from hypkeras.geometry.hyperbolic import HYPERBOLIC
from hypkeras.graphs.forest import Forest
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.plane_moves import Network, route, sweep
from hypkeras.initializers import SpanningTree

_RADIUS_BEYOND_LEAVES = 8.0  # beyond `2 log(nodes)`; further out a node gains nothing
_TRIAL_MESSAGES = 400
# Where a tree's layout loses more than this share of the messages, whether one arrives is mostly
# luck, and weighing it would only shake the map. The weight falls off steeply around there.
_TOLERABLE_LOSS = 0.2
_ROUTING_WEIGHT = 200.0
# A message looks at all the links of the hubs that it passes. Where that is more than this many,
# only the last sweeps weigh routing, which keeps the time linear in the edges.
_MOST_LINKS_LOOKED_AT = 4000


class NodeMoves(keras.callbacks.Callback):
    """After each epoch, lets the nodes of a two-dimensional hyperbolic `LinkModel` try jumps.

    On a circle, no gradient step can carry a node past others. Here each node in turn, hubs
    first, tries places beside its neighbours, and keeps those that lower the logistic loss. On a
    network that can be routed greedily, it also prefers places that messages reach.

    Args:
        graph: The one that the model is trained on.
        sweeps: How many times each node is visited after an epoch.
        seed: The same seed gives the same moves after the same epoch.
    """

    def __init__(self, graph: Graph, sweeps: int = 3, seed: int | None = None) -> None:
        super().__init__()
        self.sweeps = check_count("sweeps", sweeps)
        self.entropy: Any = np.random.SeedSequence(seed).entropy
        graph = graph.undirected()
        links = graph.links()
        parent = Forest(graph).parent[:-1]
        parent[parent == len(parent)] = -1
        self.network = Network(links.indptr, links.indices, links.data, parent)
        self.order = np.argsort(-graph.degree, kind="stable")[: np.count_nonzero(graph.degree)]
        self.routing_weight, self.routed_share = self._routing_plan(graph, seed)

    def on_train_begin(self, logs: Any = None) -> None:
        if (self.model.dim, self.model.space) != (2, HYPERBOLIC):
            raise ValueError("`NodeMoves` is for a model in the hyperbolic plane.")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if not self.model.embedding.trainable_weights:
            return
        radius, x, y = self.model.points.T.copy()
        angle = np.arctan2(y, x) % (2 * np.pi)
        random = np.random.default_rng([epoch, self.entropy])
        for number in range(self.sweeps):
            share_left = 1 - (epoch + (number + 1) / self.sweeps) / self.params["epochs"]
            sweep(
                radius,
                angle,
                self.network,
                self.order,
                threshold=self.model.score.threshold.numpy().item(),
                routing_weight=self.routing_weight * (share_left < self.routed_share),
                outermost=2 * np.log(len(radius)) + _RADIUS_BEYOND_LEAVES,
                seed=int(random.integers(2**31)),
            )
        directions = np.column_stack([np.cos(angle), np.sin(angle)])
        self.model.embedding.table.assign(radius[:, None] * directions)

    def _routing_plan(self, graph: Graph, seed: int | None) -> tuple[float, float]:
        """The weight of a lost message, and the share of the sweeps that can afford to send any."""
        points = HYPERBOLIC.pair_features(SpanningTree(graph, seed).values(2)).numpy()
        _, component = connected_components(graph.adjacency, directed=False)
        nodes = np.flatnonzero(component == np.bincount(component).argmax())
        ends = np.random.default_rng(self.entropy).choice(nodes, (_TRIAL_MESSAGES, 2))
        arrived, looked_at = np.mean([route(self.network, points, *one) for one in ends], axis=0)
        weight = _ROUTING_WEIGHT / (1 + ((1 - arrived) / _TOLERABLE_LOSS) ** 4)
        return float(weight), float(_MOST_LINKS_LOOKED_AT / (1 + looked_at))
