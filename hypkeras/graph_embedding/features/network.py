"""A network's points from its features and its edges together.

Each node's features are averaged with those around it, once, before training. A linear layer then
turns them into a direction, and degree gives the radius. A batch therefore needs only its own
nodes' rows, and an item without edges goes through the same layer.
"""

import math
from collections.abc import Iterator

import keras
import numpy as np
import scipy.sparse as sp
import tensorflow as tf
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize

from hypkeras.basics.threads import pieces
from hypkeras.data.stream import stream
from hypkeras.geometry import to_tangent
from hypkeras.graph_embedding.features.towers import STRUCK_OUT, linear, to_sphere
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.propagation import propagate
from hypkeras.graphs.walker import Walker
from hypkeras.initializers import Communities
from hypkeras.layers import ToPolar
from hypkeras.models import FeatureModel, LinkModel
from hypkeras.runs.fitting import Plan, linear_annealing

# Personalised PageRank, as in APPNP (Gasteiger et al. 2019).
_SMOOTHING_ROUNDS = 6
_RESTART = 0.1
# Where features tell edges from non-edges with this AUC, the graph's own modes have the least say.
_TELLING_AUC = 0.75
_LEAST_MODE_WEIGHT = 0.15
_MOST_MODE_WEIGHT = 2.0
_MODES = 32
_SAMPLED_EDGES = 20_000

_RADIUS = 2.0  # further out, the radius would drown what the features say
_RADIUS_PER_LOG_DEGREE = 0.2
_ISOLATED_INSET = 0.3  # less is known of such a node, so it stays nearer to everything
_SHARPNESS = 3.0
_RATE = 0.002
_BATCH_SIZE = 512
_RIVALS = 256
_EPOCHS = 10
_PASSES = 4  # over the edges; more would learn them by heart
_MOST_PAIRS_A_NODE = 10
_ROWS_AT_ONCE = 20_000


class NetworkTrainer:
    """Trains on pairs of nodes up to `hops` apart. `projected` has a unit row for each node."""

    def __init__(self, graph: Graph, settings: Settings, projected: np.ndarray, hops: int) -> None:
        self.graph = graph.undirected()
        self.settings = settings
        self.hops = hops
        self.feature_width = projected.shape[1]
        modes = Communities(self.graph, radius=1.0, seed=settings.seed).values(_MODES)
        modes *= _mode_weight(self.graph, projected) * (self.graph.degree[:, None] > 0)
        radius = self._radius(self.graph.degree)[:, None]
        parts = [_smoothed(self.graph, projected), modes, radius]
        self.inputs = np.hstack(parts, dtype=np.float32)
        self.layer = linear(*_principal_axes(self.inputs[:, :-1], settings.dim))
        rows = keras.Input(self.inputs.shape[1:], dtype="float32")
        direction = keras.layers.UnitNormalization(dtype="float32")(self.layer(rows[:, :-1]))
        self.encoder = keras.Model(rows, ToPolar()(direction * rows[:, -1:]))

    def _radius(self, degree: np.ndarray) -> np.ndarray:
        popularity = np.log1p(degree) - np.log1p(self.graph.degree).mean()
        radius = _RADIUS - _RADIUS_PER_LOG_DEGREE * popularity - _ISOLATED_INSET * (degree == 0)
        return np.maximum(radius, _RADIUS / 10)

    def plan(self) -> Plan:
        settings = self.settings
        pairs = min(self.graph.adjacency.nnz, _MOST_PAIRS_A_NODE * len(self.inputs))
        steps = math.ceil(_PASSES * pairs / _BATCH_SIZE / _EPOCHS)
        epochs = _EPOCHS if settings.epochs is None else settings.epochs
        model = FeatureModel(self.encoder, sharpness=_SHARPNESS, geometry=settings.geometry)
        model.compile(keras.optimizers.Adam(settings.learning_rate or _RATE))
        rows = tf.TensorSpec([None, self.inputs.shape[1]])
        batch = (rows, rows, rows, tf.TensorSpec([None, None])), tf.TensorSpec([None])
        walker = Walker(self.graph.adjacency, settings.p, settings.q)

        def data(first_epoch: int) -> tf.data.Dataset:
            def batches(random: np.random.Generator) -> Iterator:
                return (self._batch(walker, random) for _ in range(steps))

            return stream(batches, batch, steps, settings.seed, first_epoch)

        return Plan(
            model=model, data=data, epochs=epochs, annealing=linear_annealing(epochs * steps)
        )

    def _batch(self, walker: Walker, random: np.random.Generator) -> tuple:
        ends = self.graph.adjacency.indices
        queries = ends[random.integers(len(ends), size=_BATCH_SIZE)]
        walks, _ = walker.walk(queries, self.hops + 1, random)
        matches = walks[np.arange(_BATCH_SIZE), random.integers(1, self.hops + 1, _BATCH_SIZE)]
        matches = np.where(matches == queries, walks[:, 1], matches)
        rivals = random.integers(len(self.inputs), size=_RIVALS)
        is_no_rival = (rivals == queries[:, None]) | (rivals == matches[:, None])
        offsets = np.pad(np.float32(STRUCK_OUT) * is_no_rival, [(0, 0), (1, 0)])
        rows = [self.inputs[some][None] for some in (queries, matches, rivals)]
        return (*rows, offsets[None]), np.zeros((1, _BATCH_SIZE), np.float32)

    def table(self) -> LinkModel:
        """Every node's point as it is now, in a model that can train on by edges alone."""
        blocks = pieces(len(self.inputs), _ROWS_AT_ONCE)
        tangent = np.vstack([to_tangent(self.encoder(self.inputs[some])) for some in blocks])
        model = LinkModel(
            self.graph.nodes,
            dim=self.settings.dim,
            geometry=self.settings.geometry,
            seed=self.settings.seed,
            sharpness=_SHARPNESS,
            threshold=1.0,
            initializer=tangent,
        )
        model.compile()
        return model

    def layers_for_new_items(self) -> list[keras.Layer]:
        """From projected features to the point of an isolated node that has them."""
        kernel, bias = self.layer.get_weights()
        radius = self._radius(np.zeros(1))[0]
        return [linear(kernel[: self.feature_width], bias), *to_sphere(radius)]


def _smoothed(graph: Graph, projected: np.ndarray) -> np.ndarray:
    links = graph.links() + sp.eye_array(len(projected), dtype=np.float32)
    scale = sp.diags_array(links.sum(axis=1) ** -0.5)
    step = sp.csr_array((1 - _RESTART) * scale @ links @ scale, dtype=np.float32)
    smoothed = projected
    for _ in range(_SMOOTHING_ROUNDS):
        smoothed = propagate(step, smoothed)
        smoothed += _RESTART * projected
    return normalize(smoothed, copy=False)


def _mode_weight(graph: Graph, projected: np.ndarray) -> float:
    """The less the features say about the edges, the more the graph's structure must."""
    tails, heads = graph.adjacency.nonzero()
    some = slice(None, None, len(tails) // _SAMPLED_EDGES + 1)
    tails, heads = tails[some], heads[some]
    strangers = np.random.default_rng(0).permutation(heads)
    likeness = [(projected[tails] * projected[others]).sum(axis=1) for others in (heads, strangers)]
    auc = roc_auc_score(np.repeat([1, 0], len(tails)), np.concatenate(likeness))
    return float(np.interp(auc, [0.5, _TELLING_AUC], [_MOST_MODE_WEIGHT, _LEAST_MODE_WEIGHT]))


def _principal_axes(rows: np.ndarray, dim: int) -> tuple[np.ndarray, np.ndarray]:
    """The kernel and bias that give the first `dim` principal components."""
    sample = rows[:: len(rows) // _ROWS_AT_ONCE + 1]
    axes = np.linalg.eigh(np.cov(sample.T))[1][:, ::-1][:, :dim]
    axes = np.pad(axes, [(0, 0), (0, dim - axes.shape[1])])
    return axes, -sample.mean(axis=0) @ axes
