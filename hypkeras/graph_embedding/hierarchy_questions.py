"""The questions that a hierarchy's embedding answers."""

from typing import Any

from hypkeras.graph_embedding.state import EmbeddingState
from hypkeras.graph_embedding.taxonomy import Taxonomy, is_taxonomy


class HierarchyQuestions(EmbeddingState):
    @property
    def is_hierarchy(self) -> bool:
        """Whether it was trained as one, and so has `ancestors` and the like."""
        return self._cached("is hierarchy", lambda: is_taxonomy(self.graph, self.settings))

    def ancestors(self, nodes: Any, k: int | None = None) -> Any:
        """The true ones of `nodes`, parents first, as `[(node, distance), ...]`; all, or `k`."""
        return self._taxonomy.relatives(self._taxonomy.upwards, nodes, k)

    def descendants(self, nodes: Any, k: int | None = None) -> Any:
        """Those under `nodes`, children first, as `[(node, distance), ...]`; all, or `k`."""
        return self._taxonomy.relatives(self._taxonomy.downwards, nodes, k)

    def common_ancestor(self, a: Any, b: Any) -> Any:
        """The lowest node that has both `a` and `b` at or under it, or `None`. Lists are paired."""
        return self._taxonomy.common_ancestor(a, b)

    def similar_leaves(self, nodes: Any, k: int = 10) -> Any:
        """The `k` leaves most like each of `nodes`, as `[(node, distance), ...]`.

        Siblings come first, then nephews, then cousins and so on; among equals, the nearest.
        """
        return self._taxonomy.similar_leaves(nodes, k)

    @property
    def _taxonomy(self) -> Taxonomy:
        if not self.is_hierarchy:
            raise ValueError(
                "This needs a hierarchy, and the run is not one. If its edges run from child to "
                "parent, embed it with --closure (`closure=True` in Python). For the nodes close "
                "to a node, use `nearest`."
            )
        return self._cached("taxonomy", lambda: Taxonomy(self.graph, self._queries))
