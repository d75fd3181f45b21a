"""Whether a map can be trusted, as a whole and point by point."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.stats import rankdata

from hypkeras import geometry
from hypkeras.affinities import Distance
from hypkeras.basics.checks import check_count
from hypkeras.basics.threads import pieces
from hypkeras.neighbours.space import Space

_ANCHORS = 500
_DISTANCES_AT_ONCE = 1 << 22
_MOST_RANKED_PAIRS = 4e8


@dataclass
class MapQuality:
    """One value for each point; 1 is perfect.

    Attributes:
        recall: The share of its `k` nearest neighbours in the data that are so in the map.
        trustworthiness: Falls as its neighbours in the map rank further off in the data. Ranking
            is quadratic, so beyond 20,000 points a sample has values and the rest are NaN.
        correlation: Spearman's, between its distances to 500 points in the data and in the map.
    """

    recall: np.ndarray
    trustworthiness: np.ndarray
    correlation: np.ndarray

    @property
    def overall(self) -> dict[str, float]:
        return {name: float(np.nanmean(values)) for name, values in vars(self).items()}


def map_quality(
    data: Any,
    points: np.ndarray,
    k: int = 10,
    metric: str | Distance = "euclidean",
    geometry: geometry.Geometry = "euclidean",
) -> MapQuality:
    """Compare a map with its data. A hyperbolic map's `points` are Poincaré coordinates."""
    data = (
        sp.csr_array(data)
        if sp.issparse(data)
        else np.asarray(data, np.result_type(np.asarray(data), "f4"))
    )
    points, count = np.asarray(points, float), data.shape[0]
    if len(points) != count or not check_count("k", k) < count / 2:
        raise ValueError(
            f"The map needs a point for each row, and more than 2k rows. Received {len(points):,} "
            f"points, {count:,} rows and k = {k}."
        )
    source = Space(data, metric if isinstance(metric, Distance) else Distance(metric))
    target = Space(points, Distance("poincare" if geometry == "hyperbolic" else "euclidean"))
    true, shown = source.neighbours(k), target.neighbours(k)
    both = np.sort(np.hstack([true, shown]))
    recall = (np.diff(both) == 0).sum(axis=1) / k
    shuffled, trust = np.random.default_rng(0).permutation(count), np.full(count, np.nan)
    ranked = shuffled[: int(_MOST_RANKED_PAIRS / count)]
    for some in pieces(len(ranked), 1 + _DISTANCES_AT_ONCE // count):
        rows = ranked[some]
        lengths = source.between(rows, slice(None))
        lengths[np.arange(len(rows)), rows] = np.inf
        own = np.take_along_axis(lengths, shown[rows], 1).T[..., None]
        ranks = 1 + np.array([np.count_nonzero(lengths < one, axis=1) for one in own])
        trust[rows] = 1 - np.maximum(ranks - k, 0).sum(axis=0) * 2 / (k * (2 * count - 3 * k - 1))
    correlation = np.empty(count)
    for some in pieces(count, _DISTANCES_AT_ONCE // _ANCHORS):
        a, b = (
            rankdata(space.between(some, shuffled[:_ANCHORS]), axis=1) for space in (source, target)
        )
        a, b = a - a.mean(axis=1, keepdims=True), b - b.mean(axis=1, keepdims=True)
        spread = np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
        correlation[some] = (a * b).sum(axis=1) / np.maximum(spread, 1e-30)
    return MapQuality(recall, trust, correlation)
