"""Defaults for `EdgeModel`, which `method="edges"` takes where edges run one way or form a tree."""

import math
from functools import partial

import numpy as np
import tensorflow as tf

from hypkeras import geometry
from hypkeras.data import edge_blocks
from hypkeras.graph_embedding.methods.compiling import compile_options
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.initializers import Communities, SpanningTree
from hypkeras.models import EdgeModel
from hypkeras.optimizers import RiemannianAdagrad
from hypkeras.runs.fitting import Plan, linear_annealing

_EPOCHS = 10
_ANCHORS = 32
_CANDIDATES = 128
_VISITS = 60  # how often each node is an anchor in all
_FEWEST_STEPS = 600  # a small graph's steps cost little beside setting them up
_SHARPNESS = 2.0
_CURVED_RATE = 0.3
_FLAT_RATE = 1.0  # flat distances must be longer
# In a tree, the gap between neighbouring wedges shrinks as e^(-r/2), and so should steps.
_STEP_CURVATURE = 0.25
_CENTRING_HUBS = 2000


def plan(graph: Graph, settings: Settings, start: np.ndarray | None = None) -> Plan:
    """From `start`, or else from a spanning tree, on blocks of nodes that lie side by side."""
    dim, seed = settings.dim, settings.seed
    if start is None:
        start = SpanningTree(graph, seed).values(dim)
    order = np.argsort(np.arctan2(start[:, 1], start[:, 0]))
    if not settings.space.curved:
        hubs_inside = 0.5 + 0.3 * np.log((graph.degree.max() + 1) / (graph.degree + 1))
        start = Communities(graph, radius=hubs_inside, seed=seed).values(dim)

    sources = np.count_nonzero(np.diff(graph.adjacency.indptr))
    batch_size = 4 * int(np.clip(sources // 1024, 1, 8))  # an eighth of the nodes at most
    anchors_a_step = batch_size * _ANCHORS
    steps = math.ceil(max(_VISITS * sources / anchors_a_step, _FEWEST_STEPS) / _EPOCHS)
    epochs = _EPOCHS if settings.epochs is None else settings.epochs

    def data(first_epoch: int) -> tf.data.Dataset:
        return edge_blocks(
            graph,
            anchors=_ANCHORS,
            candidates=_CANDIDATES,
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
        sharpness=_SHARPNESS,
        initializer=start,
    )
    rate = _CURVED_RATE if settings.space.curved else _FLAT_RATE
    model.compile(
        RiemannianAdagrad(settings.learning_rate or rate, curvature=_STEP_CURVATURE),
        **compile_options(
            steps=(epochs or _EPOCHS) * steps,
            pairs=anchors_a_step * _CANDIDATES,
            coordinates=batch_size * (_ANCHORS + _CANDIDATES) * dim,
        ),
    )
    return Plan(
        model=model,
        data=data,
        epochs=epochs,
        annealing=linear_annealing(epochs * steps),
        finish=partial(_centre, model, graph),
    )


def _centre(model: EdgeModel, graph: Graph) -> None:
    """Bring the root, or else the middle of the hubs, to the origin."""
    points, degree = model.points, graph.degree
    roots = np.flatnonzero((np.diff(graph.adjacency.indptr) == 0) & (degree > 0))
    hubs = roots if len(roots) == 1 else np.argsort(-degree, kind="stable")[:_CENTRING_HUBS]
    middle = geometry.centre(points[hubs], degree[hubs].astype(float) ** 2, model.geometry)
    model.embedding.table.assign(geometry.to_tangent(model.space.recentre(points, middle)))
