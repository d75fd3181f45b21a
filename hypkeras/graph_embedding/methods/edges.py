"""`method="edges"`: defaults for `EdgeModel` that follow from the graph and the dimension."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
import tensorflow as tf

from hypkeras import geometry
from hypkeras.data import edge_blocks
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy
from hypkeras.initializers.circle import community_angles
from hypkeras.initializers.communities import community_directions
from hypkeras.initializers.spanning_tree import Forest
from hypkeras.models import EdgeModel
from hypkeras.optimizers import RiemannianAdagrad
from hypkeras.runs.fitting import Plan, falling_rate

_EPOCHS = 10
_ANCHORS = 32


def plan(graph: Graph, settings: Settings) -> Plan:
    """Hierarchies, near-trees and anything in a plane start as a tree, and train on hard negatives.

    Other graphs have too many cycles for that. They start from their slow modes, hubs innermost.
    """
    random, hierarchy = np.random.default_rng(settings.seed), is_hierarchy(graph)
    degree, hyperbolic = graph.degree, settings.geometry == "hyperbolic"
    mean_degree = degree[degree > 0].mean()
    tree_like, order = hierarchy or settings.dim == 2 or mean_degree < 2.4, None
    if tree_like:
        start = Forest(graph).points(settings.dim, community_angles(graph.links(), random), random)
        order = np.argsort(np.arctan2(start[:, 1], start[:, 0]))
        # The more edges a tree leaves out, the further training has to move from it.
        rate = 0.3 if hierarchy else float(np.clip(0.03 * (mean_degree / 4) ** 2, 0.03, 0.5))
        sharpness, candidates, visits = 2.0 if hierarchy else 1.0, 128, 60.0
    else:
        rate, sharpness, candidates = 0.1, 3.0, 64
        visits = float(np.clip(10 * mean_degree, 30, 120))
    if not (tree_like and hyperbolic):
        radius = 0.5 + 0.3 * np.log((degree.max() + 1) / (degree + 1))
        start = radius[:, None] * community_directions(graph, settings.dim, settings.seed)
        rate = rate if hyperbolic else 1.0 if tree_like else 0.3  # flat distances must be longer
    sources = int(np.count_nonzero(np.diff(graph.adjacency.indptr)))
    batch_size = 4 * int(np.clip(sources // 1024, 1, 8))
    steps = math.ceil(max(visits * sources / (batch_size * _ANCHORS), 600) / _EPOCHS)
    sizes = _ANCHORS, candidates, batch_size, steps * batch_size * _ANCHORS / sources

    def data(first_epoch: int) -> tf.data.Dataset:
        return edge_blocks(graph, *sizes, order, settings.seed, first_epoch=first_epoch)

    epochs = _EPOCHS if settings.epochs is None else settings.epochs
    model = EdgeModel(graph.nodes, settings.dim, settings.geometry, settings.seed, sharpness)
    model.embedding.table.assign(start)
    schedule = falling_rate(settings.learning_rate or rate, epochs * steps)
    # In a tree, the gap between neighbouring wedges shrinks as e^(-r/2), and so should steps.
    model.compile(RiemannianAdagrad(schedule, curvature=0.25))
    return Plan(model, data, epochs, partial(_centre, model, graph, hierarchy, tree_like))


def _centre(model: EdgeModel, graph: Graph, hierarchy: bool, tree_like: bool) -> None:
    """Bring the root, or else the middle of the hubs, to the origin."""
    points, degree = model.points, graph.degree
    roots = np.flatnonzero((np.diff(graph.adjacency.indptr) == 0) & (degree > 0))
    hubs = roots if hierarchy and len(roots) == 1 else np.argsort(-degree, kind="stable")[:2000]
    middle = geometry.centre(points[hubs], degree[hubs].astype(float) ** 2, model.geometry)
    points = geometry.recentre(points, middle, model.geometry).numpy()
    if not tree_like:
        # An isolated node could belong anywhere, so it is kept fairly near to everything.
        points[degree == 0, 0] = 0.6 * np.median(points[degree > 0, 0])
    model.embedding.table.assign(geometry.to_tangent(points))
