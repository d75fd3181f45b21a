"""Defaults for `LinkModel`, on which `method="edges"` and `method="links"` are both built."""

from dataclasses import dataclass, replace

import numpy as np
import tensorflow as tf

from hypkeras.callbacks import NodeMoves
from hypkeras.data import node_pairs
from hypkeras.geometry import Space, from_tangent
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.initializers import Communities, Popularity
from hypkeras.models import LinkModel
from hypkeras.optimizers import PolarAdam
from hypkeras.runs.fitting import Plan, linear_annealing

_RADIUS_RATE = 0.03
# A first step turns a node by this share of the angle between evenly spread nodes, up to a limit.
_TURN_SHARE = 0.6
_LARGEST_TURN = 0.07
_SHARPEST = 12.0  # in many dimensions, a sharper loss would only leave fewer pairs with a say
_FLOAT32_RADIUS = 11.0  # beyond it, close directions need float64
_THRESHOLD_EDGES = 10_000
_THRESHOLD_MARGIN = 0.5  # above the median edge, so that most edges start within it

# Flat points start on a sphere that is large beside the score's own unit of length. A flat plane
# has so little room that it does best with a larger one still.
_FLAT_RADIUS = 10.0
_FLAT_PLANE_RADIUS = 100.0

# In the hyperbolic plane jumps do most of the work, so the steps between them are few and light.
_PLANE_EPOCHS = 10
_PLANE_STEPS = 5
_MOST_PLANE_PAIRS = 8  # of each kind of non-edge, for each node
# A small graph can afford this many visits to nodes in an epoch, and so more sweeps.
_PLANE_VISITS = 16_000
_FEWEST_SWEEPS = 2
_MOST_SWEEPS = 10


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`data.node_pairs` describes `rivals`, `strangers` and `steps`.

    Attributes:
        sharpness_share: Of `dim - 1`, the rate at which the number of nodes grows with distance.
        flat_rate_share: A flat twin's rate, over the radius that it starts at.
    """

    rivals: int
    strangers: int
    steps: int
    epochs: int
    sharpness_share: float
    flat_rate_share: float


def plan(
    graph: Graph, settings: Settings, recipe: Recipe, angles: np.ndarray | None = None
) -> Plan:
    """`initializers.Popularity` describes `angles`."""
    dim, seed, space = settings.dim, settings.seed, settings.space
    count = len(graph.nodes)
    is_plane = space.curved and dim == 2
    if is_plane:
        recipe = _for_the_plane(recipe)
    if space.curved:
        start = Popularity(graph, seed, angles).values(dim)
        turn = min(_TURN_SHARE * count ** (-1 / (dim - 1)), _LARGEST_TURN)
        optimizer = PolarAdam(settings.learning_rate or _RADIUS_RATE, turn=turn / _RADIUS_RATE)
    else:
        radius = _FLAT_PLANE_RADIUS if dim == 2 else _FLAT_RADIUS
        start = Communities(graph, radius=radius, seed=seed).values(dim)
        optimizer = PolarAdam(settings.learning_rate or recipe.flat_rate_share * radius)
    needs_float64 = space.curved and np.linalg.norm(start, axis=1).max() > _FLOAT32_RADIUS
    model = LinkModel(
        graph.nodes,
        dim=dim,
        geometry=settings.geometry,
        seed=seed,
        sharpness=recipe.sharpness_share * min(dim - 1, _SHARPEST),
        threshold=_plane_threshold(graph, start) if is_plane else _threshold(graph, start, space),
        initializer=start,
        dtype="float64" if needs_float64 or is_plane else "float32",
    )
    model.compile(optimizer)
    epochs = recipe.epochs if settings.epochs is None else settings.epochs
    sweeps = int(np.clip(_PLANE_VISITS // count, _FEWEST_SWEEPS, _MOST_SWEEPS))

    def data(first_epoch: int) -> tf.data.Dataset:
        return node_pairs(
            graph,
            model,
            rivals=recipe.rivals,
            strangers=recipe.strangers,
            steps=recipe.steps,
            seed=seed,
            first_epoch=first_epoch,
        )

    return Plan(
        model=model,
        data=data,
        epochs=epochs,
        annealing=linear_annealing(epochs * recipe.steps),
        callbacks=[NodeMoves(graph, sweeps, seed)] if is_plane and epochs else [],
    )


def _for_the_plane(recipe: Recipe) -> Recipe:
    return replace(
        recipe,
        rivals=min(recipe.rivals, _MOST_PLANE_PAIRS),
        strangers=min(recipe.strangers, _MOST_PLANE_PAIRS),
        steps=_PLANE_STEPS,
        epochs=_PLANE_EPOCHS,
        sharpness_share=1.0,  # as in the loss that the jumps lower
    )


def _threshold(graph: Graph, start: np.ndarray, space: Space) -> float:
    tails, heads = graph.adjacency.tocoo().coords
    some = slice(None, None, len(tails) // _THRESHOLD_EDGES + 1)
    separations = space.separation(
        from_tangent(start[tails[some]]), from_tangent(start[heads[some]])
    )
    return float(np.log1p(np.median(separations))) + _THRESHOLD_MARGIN


def _plane_threshold(graph: Graph, start: np.ndarray) -> float:
    """The one within which nodes at these radii and random angles have as many pairs as edges."""
    popularity = np.exp(-np.linalg.norm(start, axis=1) / 2).sum()
    return float(2 * np.log(np.pi * graph.edge_count / popularity**2) - np.log(2))
