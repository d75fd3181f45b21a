"""The schedule that takes a map from its start to its end in few steps."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from hypkeras.layers import PairKernel
from hypkeras.models.tsne_model import LONGEST_STEP
from hypkeras.optimizers import GainsMomentum, Phases

_STEPS_PER_EPOCH = 50
# As shares of the steps. Exaggeration holds and then fades, while the rate rises to match.
# At the end the rate falls, which lets close neighbours settle.
_FADE_BEGINS = 1 / 6
_FADE_ENDS = 1 / 3
_SETTLING_BEGINS = 3 / 4
_LAST_RATE_SHARE = 0.1
# The highest rate spreads a map but never lets it settle. The optimizer's own, which is what a
# later `fit` goes on with, is this many times lower.
_PEAK_FACTOR = 6
# In curved space an overshoot always lands further out, so long steps feed on themselves.
_LONGEST_CURVED_STEP = 0.3
# A rate that a user gives means what it does in scikit-learn: constant, over this many steps
# of this calmer descent. The default descent would turn a high one's map into a lattice.
_CLASSIC_STEPS = 1000
_CLASSIC_DESCENT = {"momentum": 0.8, "gain_step": 0.2, "gain_decay": 0.8}


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """`rate` is the highest, in units of the kernel's width."""

    steps: int
    early_exaggeration: float
    exaggeration: float
    rate: float
    rate_is_given: bool

    @property
    def exaggeration_ends(self) -> int:
        return math.ceil(_FADE_ENDS * self.steps)

    @property
    def steps_per_epoch(self) -> int:
        """The last epoch may have fewer."""
        return min(_STEPS_PER_EPOCH, self.steps)

    @property
    def epochs(self) -> int:
        return math.ceil(self.steps / self.steps_per_epoch)

    def exaggerations(self) -> Phases:
        return self._phases({_FADE_BEGINS: self.early_exaggeration, _FADE_ENDS: self.exaggeration})

    def annealing(self) -> Phases | None:
        if self.rate_is_given:
            return None
        peak = 1 / max(self.exaggeration, 1)  # a stronger pull overshoots sooner
        shares = {
            _FADE_BEGINS: 0.5 / self.early_exaggeration,
            _FADE_ENDS: peak,
            _SETTLING_BEGINS: peak,
            1: _LAST_RATE_SHARE * peak,
        }
        return self._phases({when: _PEAK_FACTOR * share for when, share in shares.items()})

    def optimizer(self, kernel: PairKernel) -> GainsMomentum:
        longest_step = LONGEST_STEP * kernel.width
        if kernel.space.curved:
            longest_step = min(longest_step, _LONGEST_CURVED_STEP)
        rate = self.rate * kernel.width**2
        if self.rate_is_given:
            return GainsMomentum(rate, longest_step=longest_step, **_CLASSIC_DESCENT)
        return GainsMomentum(rate / _PEAK_FACTOR, longest_step=longest_step)

    def _phases(self, values_by_share: dict[float, float]) -> Phases:
        steps = [share * self.steps for share in values_by_share]
        return Phases(steps, list(values_by_share.values()))


def default_steps(count: int, rate_is_given: bool) -> int:
    """Larger maps have further to spread: 5 epochs up to 10,000 rows, and at most 8."""
    if rate_is_given:
        return _CLASSIC_STEPS
    epochs = round(5 * (count / 10_000) ** 0.25)
    return _STEPS_PER_EPOCH * int(np.clip(epochs, 5, 8))


def default_width(count: int) -> float:
    """The kernel width at which a hyperbolic map fills the disk out to about radius 3."""
    return 0.05 * (10_000 / max(count, 100)) ** 0.25
