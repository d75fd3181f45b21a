"""How far each row is from a few others: what neighbour probabilities leave out."""

from typing import Any, NamedTuple

import numpy as np

from hypkeras.basics.threads import pieces
from hypkeras.neighbours.distance import as_metric

# One small group a step keeps the term cheap, and the groups together cover the data.
_GROUPS = 8
_GROUP_SIZE = 16
_QUANTILES = 127  # two searches among them give ranks that fill a byte
_QUANTILE_ROWS = 500
_ROWS_AT_ONCE = 8192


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
    """Draw landmarks at random, and rank every row's distances to them.

    Args:
        data: `(count, columns)`, dense or sparse.
        metric: A name, or a `Distance`.
        seed: For the draw.
    """
    metric = as_metric(metric)
    metric.check(data)
    between = metric.comparison(data)
    count = data.shape[0]
    shuffled = np.random.default_rng(seed).permutation(count)
    rows = np.resize(shuffled, _GROUPS * _GROUP_SIZE)
    marks = np.quantile(between(shuffled[-_QUANTILE_ROWS:], rows), np.linspace(0, 1, _QUANTILES))
    ranks = np.empty((count, len(rows)), np.uint8)
    for some in pieces(count, _ROWS_AT_ONCE):
        lengths = between(some, rows)
        # Both sides together give ties their mean rank.
        ranks[some] = marks.searchsorted(lengths, "left") + marks.searchsorted(lengths, "right")
    ranks = ranks.reshape(count, _GROUPS, _GROUP_SIZE).swapaxes(0, 1)
    return Landmarks(rows.reshape(_GROUPS, _GROUP_SIZE), np.ascontiguousarray(ranks))
