from dataclasses import dataclass

import keras
import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from hypkeras import geometry as geometries
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.walker import Walker
from hypkeras.initializers.data_initializer import DataInitializer

_WALKS = 500  # they fix the one number to about two digits
_LOGIT_RANGE = -30.0, 100.0  # wide enough for any sharpness that trains


@keras.saving.register_keras_serializable("hypkeras")
@dataclass(eq=False, repr=False)
class BalancedBias(DataInitializer):
    """The bias `(nodes, 1)` of a `WalkModel` at which pull and push on its start cancel.

    From a bias of zero, the first steps would all push one way and spoil the start.

    Args:
        graph: The graph that is walked on.
        start: The model's first `radius * direction`, `(nodes, dim)`.
        sharpness: The model's.
        window: Its `WindowLoss`'s.
        negatives: Its `WindowLoss`'s.
        geometry: The model's.
        seed: For the walks that are sampled.
    """

    graph: Graph
    start: np.ndarray
    sharpness: float = 3.0
    window: int = 5
    negatives: float = 5.0
    geometry: str = "hyperbolic"
    seed: int | None = None

    @property
    def count(self) -> int:
        return len(self.graph.nodes)

    def values(self, dim: int) -> np.ndarray:
        random = np.random.default_rng(self.seed)
        walker = Walker(self.graph.adjacency)
        nodes, _ = walker.walk(random.choice(walker.starts, _WALKS), self.window + 1, random)
        points = geometries.from_tangent(np.asarray(self.start)[nodes]).numpy()
        firsts, contexts = points[:, :1], points[:, 1:]
        near = self._logits(firsts, contexts)
        far = self._logits(firsts, np.roll(contexts, 1, axis=0))
        weight_by_gap = np.arange(self.window, 0, -1)

        def slope(offset: float) -> float:
            push = self.negatives * expit(far + offset)
            pull = expit(-near - offset)
            return (weight_by_gap * (push - pull)).sum()

        # Each node of a pair brings half of the offset.
        return np.full((self.count, dim), brentq(slope, *_LOGIT_RANGE) / 2)

    def _logits(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return -self.sharpness * np.log1p(geometries.get(self.geometry).separation(a, b))
