"""Which node a new item belongs under, from its features.

A candidate is described by its own features and by the sum of its children's. Two linear layers
turn the item and the candidates into points, and a softmax over their distances gives the chances.
"""

import math
from collections.abc import Iterator

import keras
import numpy as np
import scipy.sparse as sp
import tensorflow as tf
from sklearn.preprocessing import normalize

from hypkeras.basics.threads import pieces
from hypkeras.data.stream import shuffled, stream
from hypkeras.geometry import Space
from hypkeras.geometry.space import log_products
from hypkeras.graph_embedding.features.calibration import Calibration, calibrate
from hypkeras.graph_embedding.features.towers import STRUCK_OUT, chain, linear, to_sphere
from hypkeras.layers import PolarPrototypes
from hypkeras.models import FeatureModel
from hypkeras.runs.fitting import Plan, linear_annealing

_RADIUS = 0.5
_OWN_SHARE = 0.45  # at the start; a node's children say more of a new child than it does itself
_DROPOUT = 0.3
_RATE = 0.001
_BATCH_SIZE = 256
_EPOCHS = 10
_MOST_STEPS_AN_EPOCH = 150
_MOST_PARENTS_A_STEP = 1280
_LEAVES_A_STEP = 256  # few of them will get a child
_HELD_SHARE = 0.1
_FEWEST_HELD = 30  # unless that is over half of the leaves
_MOST_HELD_LOGITS = 20_000_000
_MOST_HELD = 1000
_ROWS_AT_ONCE = 4000


class _Families:
    """The candidates, as the `links` from children to parents describe them."""

    def __init__(self, links: sp.csr_array, projected: np.ndarray) -> None:
        self.links = links
        self.projected = projected
        self.sums = links.T.astype(np.float32) @ projected
        self.sizes = links.count_nonzero(axis=0)
        self.descriptions = np.hstack([projected, normalize(self.sums)])

    def describe_without(self, parents: np.ndarray, children: np.ndarray) -> np.ndarray:
        """Each child is left out of its parent's sum, as a new item would be."""
        others = normalize(self.sums[parents] - self.projected[children])
        return np.hstack([self.projected[parents], others * (self.sizes[parents, None] > 1)])


class ParentTrainer:
    """`links` run from child to parent, and `projected` has a unit row for each node.

    Args:
        width: The dimension of the points that are compared; by default that of the rows.
    """

    def __init__(
        self,
        links: sp.csr_array,
        projected: np.ndarray,
        space: Space,
        seed: int | None,
        width: int | None = None,
    ) -> None:
        self.space, self.seed, self.projected = space, seed, projected
        self.links = sp.csr_array(links, dtype=bool)
        self.held = self._held_out(np.random.default_rng(seed))
        self.is_seen = ~np.isin(np.arange(len(projected)), self.held)
        seen_links = self.links.multiply(self.is_seen[:, None]).multiply(self.is_seen)
        self.families = _Families(sp.csr_array(seen_links), projected)
        self.families.links.eliminate_zeros()
        identity = np.eye(projected.shape[1], dtype=np.float32)[:, :width]
        self.item_layer = linear(identity)
        self.item_encoder = self._tower(self.item_layer, salt=0)
        both = np.vstack([_OWN_SHARE * identity, identity])
        self.candidate_encoder = self._tower(linear(both), salt=1)
        self.calibration = self._calibrated()

    def _tower(self, layer: keras.layers.Dense, salt: int) -> keras.Sequential:
        seed = None if self.seed is None else 2 * self.seed + salt
        dropout = keras.layers.Dropout(_DROPOUT, seed=seed, dtype="float32")
        return chain(layer.kernel.shape[0], [dropout, layer, *to_sphere(_RADIUS)])

    def _held_out(self, random: np.random.Generator) -> np.ndarray:
        """Leaves that training never sees, to stand in for new items. A network has any node do."""
        has_parent = np.diff(self.links.indptr) > 0
        leaves = np.flatnonzero(has_parent & (self.links.count_nonzero(axis=0) == 0))
        leaves = leaves if len(leaves) else np.flatnonzero(has_parent)
        affordable = min(_MOST_HELD, _MOST_HELD_LOGITS // len(has_parent))
        count = max(min(int(_HELD_SHARE * len(leaves)), affordable), _FEWEST_HELD)
        return random.permutation(leaves)[: min(count, len(leaves) // 2)]

    @property
    def _scoring(self) -> dict:
        sharpness, power = self.calibration.sharpness, self.calibration.power
        return {"sharpness": sharpness, "power": power, "geometry": self.space.name}

    def plan(self, epochs: int | None) -> Plan:
        arcs = np.column_stack(self.families.links.nonzero())
        steps = min(math.ceil(len(arcs) / _BATCH_SIZE), _MOST_STEPS_AN_EPOCH)
        epochs = (_EPOCHS if epochs is None else epochs) if len(arcs) else 0
        model = FeatureModel(self.item_encoder, self.candidate_encoder, **self._scoring)
        model.compile(keras.optimizers.Adam(_RATE))
        start = model.get_weights()
        width = self.projected.shape[1]
        items, candidates = tf.TensorSpec([None, width]), tf.TensorSpec([None, 2 * width])
        batch = (items, candidates, candidates, tf.TensorSpec([None, None])), tf.TensorSpec([None])

        def batches(random: np.random.Generator) -> Iterator:
            for some in shuffled(np.arange(len(arcs)), steps, _BATCH_SIZE, 1, random):
                children, parents = arcs[some].T
                yield self._batch(children, parents, random)

        def finish() -> None:
            if epochs and (trained := self._calibrated()).loss < self.calibration.loss:
                self.calibration = trained
            else:  # there was too little to learn from
                model.set_weights(start)

        return Plan(
            model=model,
            data=lambda first_epoch: stream(batches, batch, steps, self.seed, first_epoch),
            epochs=epochs,
            annealing=linear_annealing(epochs * steps),
            finish=finish,
        )

    def _batch(
        self, children: np.ndarray, parents: np.ndarray, random: np.random.Generator
    ) -> tuple:
        families = self.families
        rivals, log_shares = self._rivals(random)
        match_offsets = self.calibration.bias(families.sizes[parents] - 1)
        rival_offsets = self.calibration.bias(families.sizes[rivals]) - log_shares
        is_kin = families.links[children][:, rivals] + families.links[rivals][:, children].T
        is_no_rival = is_kin.toarray() | (rivals == children[:, None])
        rival_offsets = np.where(is_no_rival, STRUCK_OUT, rival_offsets)
        inputs = (
            self.projected[children],
            families.describe_without(parents, children),
            families.descriptions[rivals],
            np.column_stack([match_offsets, rival_offsets]),
        )
        labels = np.zeros((1, len(children)), np.float32)
        return tuple(part[None].astype(np.float32, copy=False) for part in inputs), labels

    def _rivals(self, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Some parents and some leaves, and the log of the share of its kind that each is in."""
        is_parent = self.families.sizes > 0
        kinds = (is_parent, _MOST_PARENTS_A_STEP), (self.is_seen & ~is_parent, _LEAVES_A_STEP)
        rivals, log_shares = [], []
        for mask, most in kinds:
            rows = np.flatnonzero(mask)
            rivals.append(random.choice(rows, min(most, len(rows)), replace=False))
            log_shares.append(np.full(len(rivals[-1]), np.log(most / max(len(rows), most))))
        return np.concatenate(rivals), np.concatenate(log_shares)

    def _candidate_points(self, families: _Families) -> np.ndarray:
        blocks = pieces(len(self.projected), _ROWS_AT_ONCE)
        return np.vstack([self.candidate_encoder(families.descriptions[some]) for some in blocks])

    def _calibrated(self) -> Calibration:
        is_parent = self.links[self.held][:, self.is_seen]
        has_parent = np.diff(is_parent.indptr) > 0
        if not has_parent.any():
            return Calibration()
        items = self.item_encoder(self.projected[self.held[has_parent]])
        left, _ = self.space.product_factors(items)
        points = self._candidate_points(self.families)[self.is_seen]
        blocks = (
            self.space.product_factors(points[some])[1]
            for some in pieces(len(points), _ROWS_AT_ONCE)
        )
        log_cosh = np.hstack([log_products(left, right) for right in blocks])
        sizes = self.families.sizes[self.is_seen]
        return calibrate(log_cosh, sizes, is_parent[has_parent])

    def layers_for_new_items(self) -> list[keras.Layer]:
        """From projected features to a logit for each node."""
        del self.families  # the next needs its memory
        families = _Families(self.links, self.projected)
        head = PolarPrototypes(self._candidate_points(families), use_bias=True, **self._scoring)
        head.bias.assign(self.calibration.bias(families.sizes))
        return [linear(*self.item_layer.get_weights()), *to_sphere(_RADIUS), head]
