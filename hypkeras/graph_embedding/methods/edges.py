"""`method="edges"`: a faithful map, in which each node's neighbours are the nodes nearest to it."""

from dataclasses import replace

import numpy as np

from hypkeras.evaluation import reconstruction
from hypkeras.geometry import angle, from_tangent
from hypkeras.graph_embedding.methods import linking, ranking
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy
from hypkeras.initializers import ExactTree
from hypkeras.runs.fitting import Plan, fitted_aside

_RECIPE = linking.Recipe(
    rivals=24, strangers=0, steps=10, epochs=24, sharpness_share=1.0, flat_rate_share=0.03
)
_NEAR_TREE_EDGES = 1.1  # for each node
_FEWEST_TREE_DIMENSIONS = 4  # in which training makes a tree exact by itself, at a small radius
_NEARLY_EXACT = 0.9  # about what training reaches on a tree in the plane
_SCORED_NODES = 500
_PLANE_EPOCHS = 4  # enough to settle the order of the nodes, which is all that is kept


def plan(graph: Graph, settings: Settings) -> Plan:
    """A tree is built where training could not find it, a hierarchy ranked, and the rest linked."""
    hierarchy = is_hierarchy(graph)
    is_near_tree = graph.edge_count <= _NEAR_TREE_EDGES * np.count_nonzero(graph.degree)
    is_hard_to_train = hierarchy or settings.dim < _FEWEST_TREE_DIMENSIONS
    if settings.space.curved and is_near_tree and is_hard_to_train:
        tree = ExactTree(graph).values(settings.dim)
        if _faithfulness(graph, tree) > _NEARLY_EXACT:
            return _never_worse(ranking.plan(graph, settings, start=tree), graph)
    if hierarchy:
        return ranking.plan(graph, settings)
    if settings.space.curved and settings.dim == 3:
        return linking.plan(graph, settings, _RECIPE, angles=_plane_angles(graph, settings))
    return linking.plan(graph, settings, _RECIPE)


def _plane_angles(graph: Graph, settings: Settings) -> np.ndarray:
    """A sphere is still too tight for gradients to untangle a graph, which a plane's jumps can."""
    plane = replace(settings, dim=2, epochs=_PLANE_EPOCHS, learning_rate=None)
    model = fitted_aside(lambda: linking.plan(graph, plane, _RECIPE))
    return angle(model.points).numpy()


def _never_worse(planned: Plan, graph: Graph) -> Plan:
    """The same plan, but it ends where it began unless training has improved on that."""
    table = planned.model.embedding.table
    start = table.numpy()

    def begin() -> None:
        start[:] = table.numpy()  # which an earlier embedding may have replaced

    def finish() -> None:
        planned.finish()
        if _faithfulness(graph, table.numpy()) <= _faithfulness(graph, start):
            table.assign(start)

    return replace(planned, begin=begin, finish=finish)


def _faithfulness(graph: Graph, tangent: np.ndarray) -> float:
    points = from_tangent(tangent).numpy()
    return reconstruction(points, graph.adjacency, sample=_SCORED_NODES)["map"]
