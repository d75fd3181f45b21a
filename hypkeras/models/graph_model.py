import json
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.names import Name, NodeIndex
from hypkeras.geometry import Space, from_tangent
from hypkeras.layers import PolarEmbedding
from hypkeras.models.guarded_model import STEPS_PER_EXECUTION, GuardedModel
from hypkeras.optimizers import RiemannianAdagrad
from hypkeras.serving.graph_service import GraphService


class GraphModel(GuardedModel):
    """Named nodes and their points: what the graph models share.

    Args:
        nodes: The name of each row, as in `Graph.nodes`.
        dim: The dimension of the space, at least 2.
        geometry: `"hyperbolic"`, or `"euclidean"` for the model's flat twin.
        seed: For the random start.
        initializer: Another start: one of `hypkeras.initializers`, or `radius * direction` as an
            array `(nodes, dim)`.

    Attributes:
        embedding: The `PolarEmbedding` that holds the result. Its ids are the nodes' rows.
    """

    zoom = 1.0  # how many times larger the tables' values are than those that are scored
    _more_services: Callable[[GraphService], list[tf.Module]] | None = None

    def __init__(
        self,
        nodes: Iterable[Hashable],
        dim: int = 2,
        geometry: str = "hyperbolic",
        seed: int | None = None,
        *,
        initializer: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.index = NodeIndex(nodes)
        self.dim = dim
        self.geometry = geometry
        self.seed = seed
        if initializer is None:
            initializer = keras.initializers.RandomNormal(seed=seed)
        self.embedding = PolarEmbedding(
            len(self.nodes), dim, geometry, initializer, **self.layer_options("embedding")
        )
        self.built = True

    def layer_options(self, name: str) -> dict[str, Any]:
        """The arguments that make a layer of this `name` part of the model."""
        return {"name": name, "dtype": self.dtype, "trainable": self.trainable}

    @property
    def nodes(self) -> list[Name]:
        return self.index.names

    @property
    def space(self) -> Space:
        return self.embedding.table.space

    @property
    def points(self) -> np.ndarray:
        """Polar points `(nodes, 1 + dim)` in float64: each node's radius, then its direction."""
        return from_tangent(tf.cast(self.embedding.table.value, tf.float64)).numpy()

    def for_nodes(self, nodes: Iterable[Hashable]) -> Self:
        """An untrained model like this one, compiled alike, for other `nodes`."""
        model = self.from_config({**self.get_config(), "nodes": NodeIndex(nodes).to_json()})
        if self.compiled:
            model.compile_from_config(self.get_compile_config())
        return model

    def compile_defaults(self) -> dict[str, Any]:
        return {
            "optimizer": RiemannianAdagrad(learning_rate=0.1),
            "jit_compile": True,
            "steps_per_execution": STEPS_PER_EXECUTION,
        }

    def compile(self, optimizer: Any = None, *args: Any, **kwargs: Any) -> None:
        if getattr(optimizer, "loss_scale_factor", None):
            raise ValueError(
                "Keras cannot apply a `loss_scale_factor` to a table's sparse gradient. Leave it "
                "out: this model computes in float32 or better, and needs none."
            )
        super().compile(optimizer, *args, **kwargs)

    def serve_also(self, services: Callable[[GraphService], list[tf.Module]]) -> None:
        """Have `export` add the `endpoints` of these `services`, which know more than the table."""
        self._more_services = services

    def service(self) -> GraphService:
        service = GraphService(self.index.texts, self.points, self.space)
        if self._more_services is not None:
            service.more = self._more_services(service)
        return service

    def get_config(self) -> dict[str, Any]:
        tables = [layer for layer in self.layers if layer.weights]
        return {
            **super().get_config(),
            # Keras would inspect a list one name at a time, which takes minutes for millions.
            "nodes": self.index.to_json(),
            "dim": self.dim,
            "geometry": self.geometry,
            "seed": self.seed,
            "frozen": [layer.name for layer in tables if not layer.trainable_weights],
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        arguments = {**config, "nodes": json.loads(config["nodes"])}
        frozen = arguments.pop("frozen", [])
        model = cls(**arguments)
        for name in frozen:
            model.get_layer(name).trainable = False
        return model
