"""From a graph and its settings to a model that is ready to fit."""

from __future__ import annotations

import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_memory
from hypkeras.graph_embedding.growth import hops_from_known, place_new_nodes
from hypkeras.graph_embedding.methods import edges, paper, walks
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.runs.fitting import Plan

_PLANS = {"walks": walks.plan, "edges": edges.plan, "paper": paper.plan}
_BYTES_PER_COORDINATE = 32


def plan(graph: Graph, settings: Settings, earlier: GraphModel | None = None) -> Plan:
    """With an `earlier` model, its nodes start where they ended and new ones start beside them."""
    if settings.seed is None and tf.distribute.has_strategy():
        raise ValueError("Under `tf.distribute` give a `seed`, so that all workers start alike.")
    count, dim = len(graph.nodes), settings.dim
    check_memory(_BYTES_PER_COORDINATE * count * dim, f"{count:,} nodes in {dim:,} dimensions")
    planned = _PLANS[settings.method](graph, settings)
    if earlier is not None:
        model = planned.model
        if (type(earlier), earlier.dim, earlier.geometry) != (type(model), dim, settings.geometry):
            raise ValueError("`start` must have the method, `dim` and `geometry` of the new run.")
        if (earlier.index.find(graph.nodes) < 0).all():
            raise ValueError("`start` has no node in common with the graph.")
        inherit(model, earlier, graph, settings.seed)
    return planned


def inherit(model: GraphModel, earlier: GraphModel, graph: Graph, seed: int | None) -> None:
    """Copy the weights of the nodes that both models have, and place the others by their edges."""
    rows = earlier.index.find(graph.nodes)
    known = rows >= 0
    for weight, source in zip(model.trainable_weights, earlier.trainable_weights, strict=True):
        values, old = weight.numpy(), source.numpy()
        values[known] = old[rows[known]]
        if not hasattr(weight, "geometry"):
            values[~known] = old.mean(axis=0)
        elif not known.all():
            values[~known] = place_new_nodes(graph, values, known, model.geometry, seed)[~known]
        weight.assign(values)


def unreachable(graph: Graph, known: np.ndarray) -> list:
    return [graph.nodes[row] for row in np.flatnonzero(np.isinf(hops_from_known(graph, known)))]
