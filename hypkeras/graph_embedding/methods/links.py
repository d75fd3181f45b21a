"""`method="links"`: like `edges`, but trained for the edges that the graph does not show yet."""

from dataclasses import replace
from functools import partial

import numpy as np

from hypkeras.graph_embedding.methods import linking
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.runs.fitting import Plan

# A node's nearest non-neighbours are the very links to be found, so they must not be pushed away.
_RECIPE = linking.Recipe(
    rivals=0, strangers=32, steps=4, epochs=10, sharpness_share=0.5, flat_rate_share=0.3
)
# The more edges a node has, the longer it can train before it has learned them by heart.
_EPOCHS_PER_MEAN_DEGREE = 3
_MOST_EPOCHS = 30
_ISOLATED_RADIUS_SHARE = 0.65  # such a node could belong anywhere, so it stays near to everything


def plan(graph: Graph, settings: Settings) -> Plan:
    mean_degree = graph.degree[graph.degree > 0].mean()
    epochs = int(np.clip(_EPOCHS_PER_MEAN_DEGREE * mean_degree, _RECIPE.epochs, _MOST_EPOCHS))
    planned = linking.plan(graph, settings, replace(_RECIPE, epochs=epochs))
    return replace(planned, finish=partial(_draw_isolated_nodes_in, planned.model, graph))


def _draw_isolated_nodes_in(model: GraphModel, graph: Graph) -> None:
    tangent = model.embedding.table.numpy()
    radius = np.linalg.norm(tangent, axis=1, keepdims=True)
    is_isolated = graph.degree == 0
    wanted = _ISOLATED_RADIUS_SHARE * np.median(radius[~is_isolated])
    tangent[is_isolated] *= wanted / radius[is_isolated]
    model.embedding.table.assign(tangent)
