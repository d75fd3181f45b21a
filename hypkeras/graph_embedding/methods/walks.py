"""`method="walks"`: defaults for `WalkModel` that follow from the graph and the dimension."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import tensorflow as tf

from hypkeras.callbacks.anneal_on_plateau import LEAST_GAIN, AnnealOnPlateau
from hypkeras.data import walks
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.initializers import BalancedBias, Communities
from hypkeras.initializers.communities import typical_path_length
from hypkeras.losses import WindowLoss
from hypkeras.models import WalkModel
from hypkeras.optimizers import RiemannianAdagrad
from hypkeras.optimizers.riemannian_adagrad import FIRST_SUM
from hypkeras.runs.fitting import Plan
from hypkeras.runs.workers import Workers

# A large graph gets only as many epochs as about 20 seconds' work on two cores allows, in which a
# row costs as much as 16 coordinates beside its own.
_MOST_COORDINATES = 7e8
_COORDINATES_PER_ROW = 16
_WIDEST_WINDOW = 10  # a wider one reaches across communities
_MOST_ROWS_A_STEP = 8192  # more would leave the processor's cache
_NODES_PER_WALK_A_STEP = 64  # a step should touch only a part of the graph
_FEWEST_WALKS_A_STEP = 32
# A step of a small graph costs little beside setting it up, so it may as well take many.
_FEWEST_STEPS_BELOW_NODES = {1000: 150, 5000: 60}
_MEDIAN_RADIUS = 6.0  # beyond the plane; far enough out for radii to carry popularity


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What suits a number of dimensions.

    Attributes:
        start_radius: Where the nodes start.
        narrowest_window: The least that the window shrinks to where paths are short.
        widest_short_window: Up to this window, walks of 16 nodes waste few pairs at their ends.
        visits_per_window: With 3 more, how often each node is walked over in an epoch.
        largest_graphs_epochs: What a graph gets however long they take. They give most of the gain.
        least_gain: Training ends before `most_epochs` once the loss falls by less, as in
            `AnnealOnPlateau`.
        rate_per_window: The longer the paths, the further the start is from the end. `None`
            sets the rate by the room that each node has.
    """

    sharpness: float
    negatives: float
    start_radius: float
    narrowest_window: int
    widest_short_window: int
    visits_per_window: float
    most_epochs: int
    largest_graphs_epochs: int
    least_gain: float | None
    rate_per_window: float | None


# A plane is crowded: it needs a soft score and many negatives to keep classes apart. They also
# make up most of its loss, which therefore cannot tell when training has stopped helping.
_PLANE = Recipe(
    sharpness=1.7,
    negatives=600.0,
    start_radius=1.0,
    narrowest_window=10,
    widest_short_window=10,
    visits_per_window=0.9,
    most_epochs=10,
    largest_graphs_epochs=4,
    least_gain=None,
    rate_per_window=None,
)
_SPACE = Recipe(
    sharpness=8.0,
    negatives=2.0,
    start_radius=0.6,
    narrowest_window=2,
    widest_short_window=6,
    visits_per_window=1.5,
    most_epochs=30,
    largest_graphs_epochs=3,
    least_gain=LEAST_GAIN,
    rate_per_window=0.06,
)
# With many dimensions, the start leaves less for training to do.
_MOST_NARROW_DIM = 32
_WIDE_SPACE = replace(
    _SPACE, visits_per_window=0.4, most_epochs=6, largest_graphs_epochs=2, rate_per_window=0.03
)


def plan(graph: Graph, settings: Settings) -> Plan:
    workers = Workers.in_scope()
    with workers.apart():
        return _plan(graph, settings, workers)


def _plan(graph: Graph, settings: Settings, workers: Workers) -> Plan:
    dim, seed = settings.dim, settings.seed
    recipe = _PLANE if dim == 2 else _SPACE if dim <= _MOST_NARROW_DIM else _WIDE_SPACE
    count = int(np.count_nonzero(graph.degree))
    # Context should span a community, which takes few steps where paths are short.
    span = round(2 * typical_path_length(graph) - 2)
    window = int(np.clip(span, recipe.narrowest_window, _WIDEST_WINDOW))
    length = 16 if window <= recipe.widest_short_window else 32
    batch_size = _walks_a_step(count, length)
    visits = recipe.visits_per_window * window + 3
    all_steps = _steps_an_epoch(count, visits, rows_a_step=batch_size * length)
    steps = math.ceil(all_steps / workers.count)
    if settings.epochs is None:
        most_epochs = _most_epochs(recipe, dim, rows_an_epoch=all_steps * batch_size * length)
        annealing = AnnealOnPlateau(most_epochs, steps, recipe.least_gain)
    else:
        annealing = AnnealOnPlateau(settings.epochs, steps, least_gain=None)

    def data(first_epoch: int) -> tf.data.Dataset:
        return walks(
            graph,
            length=length,
            walks_per_node=steps * batch_size / np.count_nonzero(np.diff(graph.adjacency.indptr)),
            batch_size=batch_size,
            p=settings.p,
            q=settings.q,
            seed=workers.own_seed(seed),
            first_epoch=first_epoch,
        )

    start = Communities(graph, radius=recipe.start_radius, seed=seed).values(dim)
    bias = BalancedBias(
        graph,
        start,
        sharpness=recipe.sharpness,
        window=window,
        negatives=recipe.negatives,
        geometry=settings.geometry,
        seed=seed,
    )
    zoom = _MEDIAN_RADIUS / recipe.start_radius if settings.space.curved and dim > 2 else 1.0
    model = WalkModel(
        graph.nodes,
        dim=dim,
        geometry=settings.geometry,
        seed=seed,
        sharpness=recipe.sharpness,
        zoom=zoom,
        initializer=zoom * start,
        bias_initializer=zoom * bias.values(dim=1),
    )
    rate = settings.learning_rate or _rate(recipe, count, window)
    model.compile(
        RiemannianAdagrad(zoom * rate, FIRST_SUM / zoom**2, curvature=zoom**-2),
        WindowLoss(window, recipe.negatives),
    )
    return Plan(
        model=model,
        data=data,
        epochs=annealing.epochs,
        annealing=annealing,
        workers=workers,
        finish=partial(model.put_hubs_inside, graph.degree, _MEDIAN_RADIUS),
    )


def _walks_a_step(count: int, length: int) -> int:
    wanted = np.clip(
        count // _NODES_PER_WALK_A_STEP, _FEWEST_WALKS_A_STEP, _MOST_ROWS_A_STEP // length
    )
    return int(wanted) // 8 * 8  # so that up to eight replicas can share them evenly


def _steps_an_epoch(count: int, visits: float, rows_a_step: int) -> int:
    floors = [steps for nodes, steps in _FEWEST_STEPS_BELOW_NODES.items() if count < nodes]
    return max([math.ceil(visits * count / rows_a_step), *floors])


def _most_epochs(recipe: Recipe, dim: int, rows_an_epoch: int) -> int:
    affordable = _MOST_COORDINATES / (rows_an_epoch * (_COORDINATES_PER_ROW + dim))
    return int(np.clip(affordable, recipe.largest_graphs_epochs, recipe.most_epochs))


def _rate(recipe: Recipe, count: int, window: int) -> float:
    if recipe.rate_per_window is None:  # about the room that a few dozen nodes have in the plane
        return float(np.clip(6 / math.sqrt(count), 0.05, 0.3))
    return recipe.rate_per_window * window
