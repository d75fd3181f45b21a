"""The questions about new items that an embedding with features answers."""

from typing import Any

import numpy as np

from hypkeras.basics.checks import check_count
from hypkeras.graph_embedding.features.encoder import Encoder
from hypkeras.graph_embedding.hierarchy_questions import HierarchyQuestions
from hypkeras.graph_embedding.sprouting import typical_link
from hypkeras.serving.item_service import likeliest, placed

_STEP_SHARE = 0.5  # of a typical link, so that the likeliest node is also the nearest


class ItemQuestions(HierarchyQuestions):
    def transform(self, features: Any) -> np.ndarray:
        """Polar points `(rows, 1 + dim)` for items that have `features` and no edges.

        With the method `edges`, an item lies just beyond its likeliest parent or neighbour.
        """
        points, step = self._queries.points, self._item_step
        blocks = [placed(outputs, points, step) for outputs in self._encoder.outputs(features)]
        return np.vstack([points[:0], *blocks])

    def suggest_parents(self, features: Any, k: int = 10) -> list:
        """For each row of `features`, its `k` likeliest parents, as `[(node, probability), ...]`.

        A row's probabilities sum to 1 over all nodes, and are calibrated on held-out leaves.
        """
        k = check_count("k", k)
        if not (self._encoder.ranks_nodes and self.is_hierarchy):
            raise ValueError(
                "`suggest_parents` needs a hierarchy that was embedded by the method 'edges'. "
                "For the nodes close to a new item, use `nearest_to(transform(features))`."
            )
        rankings: list = []
        for logits in self._encoder.outputs(features):
            rows, probabilities = likeliest(logits, k)
            rankings += map(self._queries.named, rows.numpy(), probabilities.numpy(), strict=True)
        return rankings

    @property
    def _encoder(self) -> Encoder:
        if self.encoder is None:
            raise ValueError(
                "This run was trained without features. Embed the graph again with --features "
                "(`features=` in Python)."
            )
        return self.encoder

    @property
    def _item_step(self) -> float | None:
        if not self._encoder.ranks_nodes:
            return None
        links = self._taxonomy.parents if self.is_hierarchy else self.graph.adjacency
        length = self._cached("link", lambda: typical_link(links, self.tangent, self.model.space))
        return _STEP_SHARE * length
