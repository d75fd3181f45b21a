"""Which trainer a method gives its features to."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hypkeras.basics.keras_workarounds import outside_strategy
from hypkeras.files.vector_table import Vectors
from hypkeras.graph_embedding.features.encoder import Encoder
from hypkeras.graph_embedding.features.network import NetworkTrainer
from hypkeras.graph_embedding.features.parents import ParentTrainer
from hypkeras.graph_embedding.features.rows import check_order
from hypkeras.graph_embedding.features.towers import chain
from hypkeras.graph_embedding.methods import method_for
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import direct_links, is_hierarchy
from hypkeras.layers import FeatureProjection
from hypkeras.models import GraphModel
from hypkeras.runs.fitting import History, Plan, fit

_NETWORK_WIDTH = 256
_PARENT_WIDTH = 384
_PARENT_WHITENING = 0.7  # siblings differ in the small components


class FeatureJob:
    """Projects the features at once, so that any fault in them is found before training."""

    def __init__(self, graph: Graph, settings: Settings, features: Vectors) -> None:
        method = method_for(settings)
        if not method.takes_features:
            raise ValueError(f"The method {settings.method!r} takes no `features`.")
        self.graph, self.settings, self.recipe = graph, settings, features.recipe
        self.hops = method.feature_hops
        with outside_strategy():
            if self.hops:
                self.projection = FeatureProjection(_NETWORK_WIDTH)
            else:
                self.projection = FeatureProjection(_PARENT_WIDTH, _PARENT_WHITENING)
            self.projection.adapt(features.data)
            self.projected = self.projection.project(features.data)
        if features.names is None:
            check_order(self.projected, graph)

    def train_points(self, run: Callable[[Plan], History]) -> tuple[GraphModel, History, Encoder]:
        """For a method whose points come from the features. `run` fits a plan."""
        with outside_strategy():  # a batch's rivals cannot be split among replicas
            trainer = NetworkTrainer(self.graph, self.settings, self.projected, self.hops)
            history = run(trainer.plan())
            encoder = replace(self._encoder(trainer), projected=self.projected)
            return trainer.table(), history, encoder

    def train_parents(self, verbose: int, width: int | None = None) -> Encoder:
        """For one whose points come from the edges. In a network, neighbours count as parents."""
        graph, settings = self.graph, self.settings
        links = direct_links(graph) if is_hierarchy(graph) else graph.links()
        with outside_strategy():
            trainer = ParentTrainer(links, self.projected, settings.space, settings.seed, width)
            fit(trainer.plan(settings.epochs), verbose=verbose)
            return self._encoder(trainer)

    def _encoder(self, trainer: NetworkTrainer | ParentTrainer) -> Encoder:
        layers = [self.projection, *trainer.layers_for_new_items()]
        return Encoder(chain(self.projection.columns, layers, dtype="float64"), self.recipe)


def points_from(
    projected: np.ndarray, graph: Graph, settings: Settings, verbose: int
) -> np.ndarray:
    """Those of a fresh embedding. Nodes that were added after training have no features."""
    projected = np.pad(projected, [(0, len(graph.nodes) - len(projected)), (0, 0)])
    with outside_strategy():
        trainer = NetworkTrainer(graph, settings, projected, method_for(settings).feature_hops)
        fit(trainer.plan(), verbose=verbose)
        return trainer.table().points
