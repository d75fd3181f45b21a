"""The schedule that takes a map from its start to its end in few steps."""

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
# Rings and sheets go on unfolding long after clusters have settled. A small map can afford to
# wait for that: two steps for every three rows, within these limits.
_STEPS_PER_ROW = 2 / 3
_MOST_STEPS = 800
_MOST_ROWS_TIMES_STEPS = 2.4e6


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The phases of a map's training.

    Attributes:
        added_steps: Those among the `steps` that do not lengthen the exaggeration.
        rate: The highest, in units of the kernel's width.
    """

    steps: int
    added_steps: int
    early_exaggeration: float
    exaggeration: float
    rate: float
    rate_is_given: bool

    @property
    def exaggeration_ends(self) -> int:
        return math.ceil(self._fade[1])

    @property
    def steps_per_epoch(self) -> int:
        """The last epoch may have fewer."""
        return min(_STEPS_PER_EPOCH, self.steps)

    @property
    def epochs(self) -> int:
        return math.ceil(self.steps / self.steps_per_epoch)

    def exaggerations(self) -> Phases:
        return Phases(self._fade, [self.early_exaggeration, self.exaggeration])

    def annealing(self) -> Phases | None:
        if self.rate_is_given:
            return None
        peak = 1 / max(self.exaggeration, 1)  # a stronger pull overshoots sooner
        shares = 0.5 / self.early_exaggeration, peak, peak, _LAST_RATE_SHARE * peak
        steps = *self._fade, _SETTLING_BEGINS * self.steps, self.steps
        return Phases(steps, [_PEAK_FACTOR * share for share in shares])

    def optimizer(self, kernel: PairKernel) -> GainsMomentum:
        longest_step = LONGEST_STEP * kernel.width
        if kernel.space.curved:
            longest_step = min(longest_step, _LONGEST_CURVED_STEP)
        rate = self.rate * kernel.width**2
        if self.rate_is_given:
            return GainsMomentum(rate, longest_step=longest_step, **_CLASSIC_DESCENT)
        return GainsMomentum(rate / _PEAK_FACTOR, longest_step=longest_step)

    @property
    def _fade(self) -> list[float]:
        """The steps at which exaggeration begins to fade, and has faded."""
        return [share * (self.steps - self.added_steps) for share in (_FADE_BEGINS, _FADE_ENDS)]


def basic_steps(count: int) -> int:
    """Larger maps have further to spread: 5 epochs up to 10,000 rows, and at most 8."""
    epochs = round(5 * (count / 10_000) ** 0.25)
    return _STEPS_PER_EPOCH * int(np.clip(epochs, 5, 8))


def default_steps(count: int, rate_is_given: bool, are_cheap: bool) -> int:
    if rate_is_given:
        return _CLASSIC_STEPS
    if not are_cheap:
        return basic_steps(count)
    affordable = min(_STEPS_PER_ROW * count, _MOST_STEPS, _MOST_ROWS_TIMES_STEPS / count)
    return max(basic_steps(count), _STEPS_PER_EPOCH * round(affordable / _STEPS_PER_EPOCH))


def default_width(count: int) -> float:
    """The kernel width at which a hyperbolic map fills the disk out to about radius 3."""
    return 0.05 * (10_000 / max(count, 100)) ** 0.25
