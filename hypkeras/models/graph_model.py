from __future__ import annotations

import json
from collections.abc import Hashable, Iterable
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.names import Name, NodeIndex
from hypkeras.geometry import Geometry, from_tangent
from hypkeras.layers import PolarEmbedding
from hypkeras.models.guarded_model import GuardedModel
from hypkeras.optimizers import RiemannianAdagrad
from hypkeras.serving.graph_service import GraphService


class GraphModel(GuardedModel):
    """Named nodes and their points: what the graph models share.

    Attributes:
        embedding: The `PolarEmbedding` that holds the result. Its ids are the nodes' rows.
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: Geometry = "hyperbolic",
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.index = NodeIndex(nodes)
        self.dim, self.geometry, self.seed = dim, geometry, seed
        initializer = keras.initializers.RandomNormal(seed=seed)
        self.embedding = PolarEmbedding(
            len(self.nodes), dim, geometry, initializer, dtype=self.dtype, name="embedding"
        )
        self.built = True

    @property
    def nodes(self) -> list[Name]:
        return self.index.names

    @property
    def points(self) -> np.ndarray:
        """Every node's radius and direction, `(nodes, 1 + dim)`, in float64."""
        return from_tangent(tf.cast(self.embedding.table.value, tf.float64)).numpy()

    def for_nodes(self, nodes: Iterable[Hashable]) -> Self:
        """An untrained model like this one, compiled alike, for other nodes."""
        model = type(self)(**{**self.get_config(), "nodes": nodes})
        if self.compiled:
            model.compile_from_config(self.get_compile_config())
        return model

    def compile_defaults(self) -> dict[str, Any]:
        return {"optimizer": RiemannianAdagrad(0.1), "jit_compile": True, "steps_per_execution": 50}

    def service(self) -> GraphService:
        return GraphService(self.index.texts, self.points, self.geometry)

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "trainable": self.trainable,
            "dtype": self.dtype,
            # Keras would inspect a list one name at a time, which takes minutes for millions.
            "nodes": self.index.to_json(),
            "dim": self.dim,
            "geometry": self.geometry,
            "seed": self.seed,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        return cls(**{**config, "nodes": json.loads(config["nodes"])})
