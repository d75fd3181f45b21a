"""How far each row is from a few others: what neighbour probabilities leave out."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from hypkeras.basics.threads import pieces
from hypkeras.neighbours.distance import Distance
from hypkeras.neighbours.space import Space

_GROUPS, _GROUP_SIZE = 8, 16


class Landmarks(NamedTuple):
    """Groups of landmarks, which training takes in turn.

    Attributes:
        rows: `(groups, size)`, the landmarks' rows.
        ranks: `(groups, count, size)`, where each row's distance to each landmark stands among
            all distances, from 0 to 254. Ranks give outliers no more say than other rows.
    """

    rows: np.ndarray
    ranks: np.ndarray


def landmarks(data: Any, metric: Any = "euclidean", seed: int | None = 0) -> Landmarks:
    """Draw landmarks at random from the rows of `data`."""
    space = Space(data, metric if isinstance(metric, Distance) else Distance(metric))
    shuffled = np.random.default_rng(seed).permutation(count := data.shape[0])
    rows = np.resize(shuffled, _GROUPS * _GROUP_SIZE)
    marks = np.quantile(space.between(shuffled[-500:], rows), np.linspace(0, 1, 127))
    ranks = np.empty((count, len(rows)), np.uint8)
    for some in pieces(count, 8192):
        lengths = space.between(some, rows)
        # Both sides together give ties their mean rank.
        ranks[some] = marks.searchsorted(lengths, "left") + marks.searchsorted(lengths, "right")
    ranks = ranks.reshape(count, _GROUPS, _GROUP_SIZE).swapaxes(0, 1)
    return Landmarks(rows.reshape(_GROUPS, _GROUP_SIZE), np.ascontiguousarray(ranks))
