"""`method="walks"`: defaults for `WalkModel` that follow from the graph and the dimension."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import tensorflow as tf
from scipy.optimize import brentq
from scipy.special import expit

from hypkeras.data import walks
from hypkeras.geometry import from_tangent, separation
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.walker import Walker
from hypkeras.initializers.communities import community_directions, typical_path_length
from hypkeras.losses import WindowLoss
from hypkeras.models import WalkModel
from hypkeras.optimizers import RiemannianAdagrad
from hypkeras.runs.fitting import Plan, falling_rate

_EPOCHS = 10


@dataclass
class Recipe:
    sharpness: float
    radius: float
    negatives: float
    rate: float
    window: int
    length: int
    batch_size: int
    steps: int  # in all the default epochs together


def recipe(graph: Graph, dim: int) -> Recipe:
    count, reach = int((graph.degree > 0).sum()), typical_path_length(graph)
    # Context should span a community, which takes few steps where paths are short.
    window = int(np.clip(round(2 * reach - 2), 8 if dim == 2 else 2, 10))
    length = 16 if window <= (8 if dim == 2 else 6) else 32
    batch_size = 8 * int(np.clip(count // 512, 4, 512 // length))
    visits = 15 * window * (1 if 2 < dim <= 32 else 0.6) + 30
    # A step of a small graph costs little beside the compiling, so it may as well take many.
    fewest = 1500 if count < 1000 else 600 if count < 5000 else 1
    steps = max(math.ceil(visits * count / (batch_size * length)), fewest)
    if dim == 2:
        # A plane is crowded: it needs a soft score and many negatives to keep classes apart.
        rate = float(np.clip(6 / math.sqrt(count), 0.05, 0.6))
        return Recipe(1.7, 1.0, 600.0, rate, window, length, batch_size, steps)
    return Recipe(8.0, 0.6, 2.0, 0.03 * window, window, length, batch_size, steps)


def plan(graph: Graph, settings: Settings) -> Plan:
    chosen, seed = recipe(graph, settings.dim), settings.seed
    steps = math.ceil(chosen.steps / _EPOCHS)
    walks_per_node = steps * chosen.batch_size / np.count_nonzero(np.diff(graph.adjacency.indptr))

    def data(first_epoch: int) -> tf.data.Dataset:
        size = chosen.length, walks_per_node, chosen.batch_size
        return walks(graph, *size, settings.p, settings.q, seed, first_epoch=first_epoch)

    epochs = _EPOCHS if settings.epochs is None else settings.epochs
    model = WalkModel(graph.nodes, settings.dim, settings.geometry, seed, chosen.sharpness)
    start = chosen.radius * community_directions(graph, settings.dim, seed)
    model.embedding.table.assign(start)
    bias = _balanced_bias(graph, start, chosen, settings)
    model.bias.table.assign(np.full((len(start), 1), bias))
    rate = falling_rate(settings.learning_rate or chosen.rate, epochs * steps)
    model.compile(RiemannianAdagrad(rate), WindowLoss(chosen.window, chosen.negatives))
    return Plan(model, data, epochs)


def _balanced_bias(graph: Graph, start: np.ndarray, chosen: Recipe, settings: Settings) -> float:
    """The bias at which pull and push cancel, so that the first steps do not spoil the start."""
    random, walker = np.random.default_rng(settings.seed), Walker(graph.adjacency)
    nodes, _ = walker.walk(random.choice(walker.starts, 2000), chosen.window + 1, random)
    points = from_tangent(start[nodes]).numpy()
    pairs = np.stack([points[:, 1:], np.roll(points[:, 1:], 1, axis=0)])
    near, far = -chosen.sharpness * np.log1p(separation(points[:, :1], pairs, settings.geometry))
    weight = np.arange(chosen.window, 0, -1)

    def slope(offset: float) -> float:
        return (weight * (chosen.negatives * expit(far + offset) - expit(-near - offset))).sum()

    return brentq(slope, -30, 100) / 2
