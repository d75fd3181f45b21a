"""What an embedding holds, and its points in each kind of coordinates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import tensorflow as tf

from hypkeras import geometry
from hypkeras.basics.labels import Labels
from hypkeras.basics.names import Name
from hypkeras.graph_embedding.features.encoder import Encoder
from hypkeras.graph_embedding.queries import Queries
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.runs.fitting import History


@dataclass(eq=False, repr=False)
class EmbeddingState:
    """The base of `GraphEmbedding`, which describes the attributes."""

    model: GraphModel
    graph: Graph
    settings: Settings
    labels: Labels | None = None
    history: History = field(default_factory=list)
    link_weights: dict[str, float] | None = None
    encoder: Encoder | None = None
    _cache: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def nodes(self) -> list[Name]:
        return self.model.nodes

    @property
    def geometry(self) -> str:
        return self.model.geometry

    @property
    def points(self) -> np.ndarray:
        """Polar points `(nodes, 1 + dim)`, as `hypkeras.geometry` takes them. Not Poincaré ones."""
        return self._queries.points.copy()

    @property
    def radius(self) -> np.ndarray:
        """`(nodes,)`, the distances from the origin."""
        return self._queries.points[:, 0].copy()

    @property
    def direction(self) -> np.ndarray:
        """`(nodes, dim)`, unit vectors."""
        return self._queries.points[:, 1:].copy()

    @property
    def tangent(self) -> np.ndarray:
        """`radius * direction` `(nodes, dim)`: a classifier's features, or flat coordinates."""
        points = self._queries.points
        return points[:, :1] * points[:, 1:]

    @property
    def poincare(self) -> np.ndarray:
        """`(nodes, dim)`, coordinates in the unit ball."""
        if not self.model.space.curved:
            raise AttributeError("A flat embedding has no Poincaré coordinates. Use `tangent`.")
        return geometry.to_poincare(self._queries.points).numpy()

    @property
    def has_points_from_features(self) -> bool:
        return self.encoder is not None and not self.encoder.ranks_nodes

    @property
    def training_features(self) -> np.ndarray | None:
        """What training again takes beside the graph. A run does not store it."""
        if self.encoder is None or not self.has_points_from_features:
            return None
        if self.encoder.projected is None:
            raise ValueError(
                "This trains again, and a run does not hold its features. Give them to `evaluate` "
                "with --features (`data=` in Python)."
            )
        return self.encoder.projected

    @property
    def _queries(self) -> Queries:
        model = self.model
        return self._cached("queries", lambda: Queries(model.index, model.points, model.space))

    def _cached(self, name: str, compute: Callable[[], Any]) -> Any:
        """Derived values last until the table changes, which nothing but its bytes can tell."""
        table = tf.reshape(self.model.embedding.table.value, [1, -1])
        state = tf.fingerprint(table).numpy().tobytes()
        if self._cache.get("state") != state:
            self._cache = {"state": state}
        if name not in self._cache:
            self._cache[name] = compute()
        return self._cache[name]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cache": {}}
