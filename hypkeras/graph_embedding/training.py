"""From a graph and its settings to a model that is ready to fit."""

from functools import partial

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_memory
from hypkeras.geometry.space import space_of
from hypkeras.graph_embedding.features.training import points_from
from hypkeras.graph_embedding.growth import place_new_nodes
from hypkeras.graph_embedding.methods import method_for
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.sprouting import parent_links, sprout
from hypkeras.graphs.graph import Graph
from hypkeras.layers.table import Table
from hypkeras.models import GraphModel
from hypkeras.runs.fitting import Plan, fitted_aside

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
        if _build_of(earlier) != _build_of(model):
            raise ValueError("`start` must have the method, `dim` and `geometry` of the new run.")
        if (earlier.index.find(graph.nodes) < 0).all():
            raise ValueError("`start` has no node in common with the graph.")
        inherit(model, earlier, graph, settings.seed)
    return planned


def trained_points(
    graph: Graph, settings: Settings, projected: np.ndarray | None = None, verbose: int = 0
) -> np.ndarray:
    """Those of a fresh embedding, for a question that the one at hand cannot answer fairly."""
    if projected is not None:
        return points_from(projected, graph, settings, verbose)
    return fitted_aside(partial(plan, graph, settings), verbose).points


def inherit(model: GraphModel, earlier: GraphModel, graph: Graph, seed: int | None) -> None:
    """Copy the weights of the nodes that both models have, and place the others by their edges."""
    rows = earlier.index.find(graph.nodes)
    known = rows >= 0
    if type(model) is type(earlier):
        for layer, old_layer in zip(model.layers, earlier.layers, strict=True):
            if not isinstance(layer, Table):
                layer.set_weights(old_layer.get_weights())
    for name, weight in _tables(model).items():
        values = weight.numpy()
        old_values = _tables(earlier)[name].numpy() * (model.zoom / earlier.zoom)
        values[known] = old_values[rows[known]]
        space = space_of(weight)
        if space is None:
            values[~known] = old_values.mean(axis=0)
        elif not known.all():
            values[~known] = place_new_nodes(graph, values, known, space, seed)[~known]
            if (parents := parent_links(graph, values, known)) is not None:
                values[~known] = sprout(parents, values, known, space, seed)[~known]
        weight.assign(values)


def _build_of(model: GraphModel) -> tuple:
    return set(_tables(model)), model.dim, model.space


def _tables(model: GraphModel) -> dict[str, keras.Variable]:
    return {layer.name: layer.table for layer in model.layers if isinstance(layer, Table)}
