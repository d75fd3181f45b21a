"""The questions that any embedding answers."""

from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from hypkeras import geometry
from hypkeras.basics.checks import check_count
from hypkeras.graph_embedding.candidates import CandidateFinder
from hypkeras.graph_embedding.communities import find_communities
from hypkeras.graph_embedding.missing_links import LinkRanker, calibrated_weights
from hypkeras.graph_embedding.queries import mask_of, paired_rows, rows_of
from hypkeras.graph_embedding.state import EmbeddingState


class NetworkQuestions(EmbeddingState):
    def nearest(self, nodes: Any, k: int = 10, among: Any = None) -> Any:
        """The `k` closest others to each of `nodes`, exactly, as `[(node, distance), ...]`.

        `among` gives the only names that may be returned.
        """
        return self._queries.nearest(nodes, k, mask_of(self.model.index, among))

    def nearest_to(self, points: Any, k: int = 10, among: Any = None) -> Any:
        """Like `nearest`, with `k` and `among`, for polar `points` such as a model predicts."""
        return self._queries.nearest_to(points, k, mask_of(self.model.index, among))

    def distance(self, a: Any, b: Any) -> Any:
        """Between the names `a` and `b`. Either may be a list, and two lists are paired up."""
        rows_a, rows_b, is_one = paired_rows(self.model.index, a, b)
        points_a, points_b = (
            geometry.from_tangent(tf.cast(self.model.embedding.rows(rows), tf.float64))
            for rows in (rows_a, rows_b)
        )
        distances = self.model.space.distance(points_a, points_b).numpy()
        return float(distances[0]) if is_one else distances

    def missing_links(self, nodes: Any = None, k: int = 10, among: Any = None) -> Any:
        """The likeliest links that the graph lacks, by distance, popularity and shared neighbours.

        Each comes with a chance: how often pairs like it prove to be edges when a tenth of the
        edges is hidden. To learn that, the first call trains once more, without that tenth.

        Args:
            nodes: Each gets `[(node, chance), ...]`, which in a directed graph are arcs from it.
                Without them, the whole graph gets `[(from, to, chance), ...]`.
            k: The length of each list.
            among: The only names that may be returned. By default, all that have an edge; and in
                a bipartite graph always those on the other side.
        """
        k = check_count("k", k)
        among = mask_of(self.model.index, among)
        if nodes is not None:
            rows_of(self.model.index, nodes)  # an unknown name is refused before any training
        points, space = self._queries.points, self.model.space
        finder = self._cached("candidates", lambda: CandidateFinder(self.graph, points, space))
        ranker = LinkRanker(finder, self._calibrated())
        return self._queries.missing_links(ranker, nodes, k, among)

    def communities(self) -> pd.Series:
        """Each node's community, numbered from 0 by size, or -1 for a node that has no edge."""
        points, space = self._queries.points, self.model.space
        numbers = self._cached("communities", lambda: find_communities(self.graph, points, space))
        names = pd.Index(self.nodes, name="node")
        return pd.Series(numbers.copy(), index=names, name="community")

    def index_vectors(self) -> tuple[np.ndarray, np.ndarray]:
        """`(queries, items)` for an inner-product index: a larger product is a closer node."""
        left, right = self.model.space.product_factors(self._queries.points)
        return -left.numpy(), right.numpy()

    def _calibrated(self) -> dict[str, float]:
        if self.link_weights is None:
            self.link_weights = calibrated_weights(
                self.graph, self.settings, self.training_features
            )
        return self.link_weights
