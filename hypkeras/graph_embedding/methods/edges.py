"""`method="edges"`: defaults for `EdgeModel` that follow from the graph and the dimension."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import tensorflow as tf

from hypkeras import geometry
from hypkeras.data import edge_blocks
from hypkeras.graph_embedding.methods.compiling import compile_options
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import is_hierarchy
from hypkeras.initializers import Communities, SpanningTree
from hypkeras.models import EdgeModel
from hypkeras.optimizers import RiemannianAdagrad
from hypkeras.runs.fitting import Plan, linear_annealing

_EPOCHS = 10
_ANCHORS = 32
_FEWEST_STEPS = 600  # a small graph's steps cost little beside setting them up
_NEAR_TREE_DEGREE = 2.4  # a tree's mean degree is 2
# In a tree, the gap between neighbouring wedges shrinks as e^(-r/2), and so should steps.
_STEP_CURVATURE = 0.25
_CENTRING_HUBS = 2000
_ISOLATED_RADIUS_SHARE = 0.6  # such a node could belong anywhere, so it stays near to everything


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`visits` is how often each node is an anchor in all. Flat distances need a higher rate."""

    sharpness: float
    candidates: int
    visits: float
    curved_rate: float
    flat_rate: float


def plan(graph: Graph, settings: Settings) -> Plan:
    """Hierarchies, near-trees and anything in a plane start as a tree, and train on hard negatives.

    Other graphs have too many cycles for that. They start from their slow modes, hubs innermost.
    """
    dim, seed, degree = settings.dim, settings.seed, graph.degree
    hierarchy = is_hierarchy(graph)
    mean_degree = degree[degree > 0].mean()
    tree_like = hierarchy or dim == 2 or mean_degree < _NEAR_TREE_DEGREE
    recipe = _recipe(hierarchy, tree_like, mean_degree)
    order = None
    if tree_like:
        start = SpanningTree(graph, seed).values(dim)
        order = np.argsort(np.arctan2(start[:, 1], start[:, 0]))
    if not (tree_like and settings.space.curved):
        hubs_inside = 0.5 + 0.3 * np.log((degree.max() + 1) / (degree + 1))
        start = Communities(graph, radius=hubs_inside, seed=seed).values(dim)

    sources = np.count_nonzero(np.diff(graph.adjacency.indptr))
    batch_size = 4 * int(np.clip(sources // 1024, 1, 8))  # an eighth of the nodes at most
    anchors_a_step = batch_size * _ANCHORS
    steps = math.ceil(max(recipe.visits * sources / anchors_a_step, _FEWEST_STEPS) / _EPOCHS)
    epochs = _EPOCHS if settings.epochs is None else settings.epochs

    def data(first_epoch: int) -> tf.data.Dataset:
        return edge_blocks(
            graph,
            anchors=_ANCHORS,
            candidates=recipe.candidates,
            batch_size=batch_size,
            visits=steps * anchors_a_step / sources,
            order=order,
            seed=seed,
            first_epoch=first_epoch,
        )

    model = EdgeModel(
        graph.nodes,
        dim=dim,
        geometry=settings.geometry,
        seed=seed,
        sharpness=recipe.sharpness,
        initializer=start,
    )
    rate = recipe.curved_rate if settings.space.curved else recipe.flat_rate
    model.compile(
        RiemannianAdagrad(settings.learning_rate or rate, curvature=_STEP_CURVATURE),
        **compile_options(
            steps=(epochs or _EPOCHS) * steps,
            pairs=anchors_a_step * recipe.candidates,
            coordinates=batch_size * (_ANCHORS + recipe.candidates) * dim,
        ),
    )
    return Plan(
        model=model,
        data=data,
        epochs=epochs,
        annealing=linear_annealing(epochs * steps),
        finish=partial(_centre, model, graph, hierarchy, tree_like),
    )


def _recipe(hierarchy: bool, tree_like: bool, mean_degree: float) -> Recipe:
    if hierarchy:
        return Recipe(sharpness=2.0, candidates=128, visits=60.0, curved_rate=0.3, flat_rate=1.0)
    if tree_like:
        # The more edges a tree leaves out, the further training has to move from it.
        rate = float(np.clip(0.03 * (mean_degree / 4) ** 2, 0.03, 0.5))
        return Recipe(sharpness=1.0, candidates=128, visits=60.0, curved_rate=rate, flat_rate=1.0)
    visits = float(np.clip(10 * mean_degree, 30, 120))
    return Recipe(sharpness=3.0, candidates=64, visits=visits, curved_rate=0.1, flat_rate=0.3)


def _centre(model: EdgeModel, graph: Graph, hierarchy: bool, tree_like: bool) -> None:
    """Bring the root, or else the middle of the hubs, to the origin."""
    points, degree = model.points, graph.degree
    roots = np.flatnonzero((np.diff(graph.adjacency.indptr) == 0) & (degree > 0))
    hubs = np.argsort(-degree, kind="stable")[:_CENTRING_HUBS]
    if hierarchy and len(roots) == 1:
        hubs = roots
    middle = geometry.centre(points[hubs], degree[hubs].astype(float) ** 2, model.geometry)
    points = model.space.recentre(points, middle).numpy()
    if not tree_like:
        points[degree == 0, 0] = _ISOLATED_RADIUS_SHARE * np.median(points[degree > 0, 0])
    model.embedding.table.assign(geometry.to_tangent(points))
