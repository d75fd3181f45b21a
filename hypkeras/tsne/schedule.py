"""The schedule that takes a map from its start to its end in few steps."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from hypkeras.optimizers import GainsMomentum, Phases


@dataclass(frozen=True)
class Schedule:
    """Exaggeration holds for a sixth of the steps and fades over the next, while the rate rises
    to match. Over the last quarter the rate falls, which lets close neighbours settle."""

    steps: int
    exaggeration: float
    rate: float
    rate_is_given: bool = False

    @property
    def exaggeration_ends(self) -> int:
        return math.ceil(self.steps / 3)

    @property
    def steps_per_epoch(self) -> int:
        """The longest epoch of up to 50 steps that divides the run evenly."""
        return max(size for size in range(1, 51) if self.steps % size == 0)

    def exaggerations(self) -> Phases:
        return Phases([self.steps / 6, self.steps / 3], [self.exaggeration, 1])

    def optimizer(self, width: float, curved: bool) -> GainsMomentum:
        """Rates and steps are in units of the kernel's `width`."""
        rates: Any = self.rate * width**2
        if not self.rate_is_given:
            steps = [self.steps * share for share in (1 / 6, 1 / 3, 3 / 4, 1)]
            rates = Phases(steps, [rates * share for share in (0.5 / self.exaggeration, 1, 1, 0.1)])
        # In curved space an overshoot always lands further out, so long steps feed on themselves.
        return GainsMomentum(rates, longest_step=min(5 * width, 0.3) if curved else 5 * width)


def default_steps(count: int) -> int:
    """Larger maps have further to spread."""
    return 50 * int(np.clip(round(5 * (count / 10_000) ** 0.25), 5, 8))


def default_width(count: int) -> float:
    """The kernel width at which a hyperbolic map fills the disk out to about radius 3."""
    return 0.05 * (10_000 / max(count, 100)) ** 0.25
