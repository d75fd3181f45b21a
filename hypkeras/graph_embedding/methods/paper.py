"""`method="paper"`: the model, step and protocol of Chamberlain et al. (2017)."""

from __future__ import annotations

import tensorflow as tf

from hypkeras.data import walk_pairs
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.models import PolarSkipGram
from hypkeras.optimizers import PolarSGD
from hypkeras.runs.fitting import Plan, falling_rate


def plan(graph: Graph, settings: Settings) -> Plan:
    def data(first_epoch: int) -> tf.data.Dataset:
        steering = {"p": settings.p, "q": settings.q, "seed": settings.seed}
        return walk_pairs(graph.undirected(), first_epoch=first_epoch, **steering)  # type: ignore[arg-type]

    epochs = 5 if settings.epochs is None else settings.epochs
    model = PolarSkipGram(graph.nodes, settings.dim, settings.geometry, settings.seed)
    rate = falling_rate(settings.learning_rate or 1.0, epochs * len(data(0)), floor=1e-4)
    model.compile(PolarSGD(rate))
    return Plan(model, data, epochs)
