from __future__ import annotations

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import pairwise_distances

from hypkeras import geometry
from hypkeras.neighbours.distance import Distance
from hypkeras.neighbours.search import find_neighbours


class Space:
    """Rows with their metric, for comparing any of them and not only neighbours."""

    def __init__(self, data: Any, distance: Distance) -> None:
        distance.check(data)
        if is_neighbour_graph(data, distance):
            raise ValueError("This needs far distances too, which a neighbour graph lacks.")
        self.data, self.distance, self.factors = data, distance, None
        if distance.metric in ("poincare", "tangent"):
            points = geometry.from_tangent(distance.coordinates(data))
            self.factors = [factor.numpy() for factor in geometry.product_factors(points)]
        elif distance.metric == "euclidean" and not sp.issparse(data):
            data = distance.coordinates(data)
            self.data = data - np.median(data[:1000], axis=0)

    def neighbours(self, k: int) -> np.ndarray:
        found = find_neighbours(self.data, k, self.distance)
        return found.order[found.rows[np.argsort(found.order)]]

    def between(self, rows: Any, others: Any) -> np.ndarray:
        """Values in the same order as the distances."""
        if self.factors is not None:
            return self.factors[0][rows] @ self.factors[1][others].T
        if self.distance.metric == "precomputed":
            return self.data[rows][:, others].astype(float)
        metric, parameters = self.distance.metric, self.distance.parameters
        return pairwise_distances(self.data[rows], self.data[others], metric, **parameters)


def is_neighbour_graph(data: Any, distance: Distance) -> bool:
    return distance.metric == "precomputed" and sp.issparse(data)
