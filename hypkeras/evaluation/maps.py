"""Whether a map can be trusted, as a whole and point by point."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.neighbors import NearestNeighbors

from hypkeras import geometry as geometries
from hypkeras.affinities import Distance
from hypkeras.affinities.probabilities import as_rows
from hypkeras.basics.checks import check_count
from hypkeras.basics.threads import pieces
from hypkeras.neighbours.distance import as_metric
from hypkeras.neighbours.metric import Comparison

_ANCHORS = 500  # they fix a rank correlation to about 0.02
_DISTANCES_AT_ONCE = 1 << 22
_MOST_RANKED_PAIRS = 4e8  # some seconds' work


@dataclass
class MapQuality:
    """Arrays `(count,)` with one value for each point; 1 is perfect.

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
    geometry: str = "euclidean",
) -> MapQuality:
    """Compare a map with its data.

    Args:
        data: `(count, columns)`, dense or sparse.
        points: `(count, dim)`, as in `embedding_`: Poincaré coordinates if hyperbolic, not polar.
        k: The number of neighbours to compare.
        metric: The data's: a name, or a `Distance`.
        geometry: The map's.
    """
    data = as_rows(data)
    points = np.asarray(points, float)
    count = data.shape[0]
    if len(points) != count or not check_count("k", k) < count / 2:
        raise ValueError(
            f"The map needs a point for each row, and more than 2k rows. Received {len(points):,} "
            f"points, {count:,} rows and k = {k}."
        )
    in_data, true_neighbours = _measured(data, metric, k)
    in_map, shown_neighbours = _measured(points, geometries.get(geometry).coordinate_metric, k)
    shuffled = np.random.default_rng(0).permutation(count)
    return MapQuality(
        recall=_shared_share(true_neighbours, shown_neighbours),
        trustworthiness=_trustworthiness(in_data, shown_neighbours, shuffled),
        correlation=_correlation(in_data, in_map, shuffled),
    )


def recall_of(neighbours: np.ndarray, points: np.ndarray, geometry: str) -> np.ndarray:
    """`MapQuality.recall` alone, where each row's `neighbours` `(count, k)` are already known."""
    metric = geometries.get(geometry).coordinate_metric
    if metric == "euclidean":  # in so few dimensions, a tree is fastest
        shown = NearestNeighbors(n_neighbors=neighbours.shape[1]).fit(points).kneighbors()[1]
    else:
        _, shown = _measured(points, metric, k=neighbours.shape[1])
    return _shared_share(neighbours, shown)


def _shared_share(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (np.diff(np.sort(np.hstack([first, second]))) == 0).sum(axis=1) / first.shape[1]


def _measured(rows: Any, metric_name: str | Distance, k: int) -> tuple[Comparison, np.ndarray]:
    """A way to compare the rows, and the neighbours of each in their own order."""
    metric = as_metric(metric_name)
    metric.check(rows)
    comparison = metric.comparison(rows)
    found = metric.neighbours(rows, k, seed=0, threads=None)
    return comparison, found.order[found.rows[np.argsort(found.order)]]


def _trustworthiness(in_data: Comparison, shown: np.ndarray, shuffled: np.ndarray) -> np.ndarray:
    count, k = shown.shape
    worst = k * (2 * count - 3 * k - 1) / 2
    trust = np.full(count, np.nan)
    ranked = shuffled[: int(_MOST_RANKED_PAIRS / count)]
    for some in pieces(len(ranked), 1 + _DISTANCES_AT_ONCE // count):
        rows = ranked[some]
        lengths = in_data(rows, slice(None))
        lengths[np.arange(len(rows)), rows] = np.inf
        to_shown = np.take_along_axis(lengths, shown[rows], axis=1).T[..., None]
        ranks = 1 + np.array([np.count_nonzero(lengths < one, axis=1) for one in to_shown])
        trust[rows] = 1 - np.maximum(ranks - k, 0).sum(axis=0) / worst
    return trust


def _correlation(in_data: Comparison, in_map: Comparison, shuffled: np.ndarray) -> np.ndarray:
    def centred_ranks(comparison: Comparison, rows: slice) -> np.ndarray:
        ranks = rankdata(comparison(rows, shuffled[:_ANCHORS]), axis=1)
        return ranks - ranks.mean(axis=1, keepdims=True)

    correlation = np.empty(len(shuffled))
    for some in pieces(len(shuffled), _DISTANCES_AT_ONCE // _ANCHORS):
        given = centred_ranks(in_data, some)
        shown = centred_ranks(in_map, some)
        spread = np.linalg.norm(given, axis=1) * np.linalg.norm(shown, axis=1)
        correlation[some] = (given * shown).sum(axis=1) / np.maximum(spread, 1e-30)
    return correlation
