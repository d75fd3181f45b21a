"""`method="paper"`: the model, step and protocol of Chamberlain et al. (2017)."""

import tensorflow as tf

from hypkeras.data import walk_pairs
from hypkeras.graph_embedding.methods.compiling import compile_options
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.models import PolarSkipGram
from hypkeras.optimizers import PolarSGD
from hypkeras.runs.fitting import Plan, linear_annealing

# From the paper, and from its authors' code.
_EPOCHS = 5
_RATE = 1.0
_LAST_RATE_SHARE = 1e-4


def plan(graph: Graph, settings: Settings) -> Plan:
    def data(first_epoch: int) -> tf.data.Dataset:
        return walk_pairs(
            graph.undirected(),
            p=settings.p,
            q=settings.q,
            seed=settings.seed,
            first_epoch=first_epoch,
        )

    epochs = _EPOCHS if settings.epochs is None else settings.epochs
    steps = len(data(0))
    model = PolarSkipGram(graph.nodes, settings.dim, settings.geometry, settings.seed)
    model.compile(
        PolarSGD(settings.learning_rate or _RATE),
        **compile_options((epochs or _EPOCHS) * steps),
    )
    annealing = linear_annealing(epochs * steps, floor=_LAST_RATE_SHARE)
    return Plan(model=model, data=data, epochs=epochs, annealing=annealing)
