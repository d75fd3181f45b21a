"""From a graph and its settings to a model that is ready to fit."""

from __future__ import annotations

import tensorflow as tf

from hypkeras.basics.checks import check_memory
from hypkeras.geometry.space import space_of
from hypkeras.graph_embedding.growth import place_new_nodes
from hypkeras.graph_embedding.methods import method_for
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.runs.fitting import Plan

_BYTES_PER_COORDINATE = 32  # the table, its start and the copies that saving makes


def plan(graph: Graph, settings: Settings, earlier: GraphModel | None = None) -> Plan:
    """With an `earlier` model, its nodes start where they ended and new ones start beside them."""
    if settings.seed is None and tf.distribute.has_strategy():
        raise ValueError("Under `tf.distribute` give a `seed`, so that all workers start alike.")
    count, dim = len(graph.nodes), settings.dim
    check_memory(_BYTES_PER_COORDINATE * count * dim, f"{count:,} nodes in {dim:,} dimensions")
    planned = method_for(settings).plan(graph, settings)
    if earlier is not None:
        model = planned.model
        if (type(earlier), earlier.dim, earlier.space) != (type(model), dim, model.space):
            raise ValueError("`start` must have the method, `dim` and `geometry` of the new run.")
        if (earlier.index.find(graph.nodes) < 0).all():
            raise ValueError("`start` has no node in common with the graph.")
        inherit(model, earlier, graph, settings.seed)
    return planned


def inherit(model: GraphModel, earlier: GraphModel, graph: Graph, seed: int | None) -> None:
    """Copy the weights of the nodes that both models have, and place the others by their edges."""
    rows = earlier.index.find(graph.nodes)
    known = rows >= 0
    for weight, source in zip(model.weights, earlier.weights, strict=True):
        values = weight.numpy()
        old_values = source.numpy()
        values[known] = old_values[rows[known]]
        space = space_of(weight)
        if space is None:
            values[~known] = old_values.mean(axis=0)
        elif not known.all():
            values[~known] = place_new_nodes(graph, values, known, space, seed)[~known]
        weight.assign(values)
