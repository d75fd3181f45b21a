"""Questions that only a hierarchy can answer. Its links decide, and distance breaks ties."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hypkeras.basics.checks import check_count
from hypkeras.basics.keras_workarounds import on_host
from hypkeras.basics.labels import Labels
from hypkeras.basics.threads import pieces
from hypkeras.graph_embedding.queries import Queries, paired_rows, rows_of
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.forest import Forest
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.hierarchy import direct_links, is_hierarchy
from hypkeras.graphs.lineage import Lineage, Relatives

_LARGEST_BRANCH_SHARE = 0.5  # one colour over more of the picture than this would say little
_NODES_AT_ONCE = 100  # a leaf beside the root has every other leaf for kin


def is_taxonomy(graph: Graph, settings: Settings) -> bool:
    """Citations have no cycle either, so the run must also have taken its graph for a hierarchy."""
    is_meant = settings.method == "edges" or settings.closure or "hierarchy" in graph.report
    return bool(is_meant or settings.reverse) and is_hierarchy(graph)


class Taxonomy:
    """A hierarchy with the `queries` of its points."""

    def __init__(self, graph: Graph, queries: Queries) -> None:
        self.graph = graph
        self.queries = queries
        self.parents = direct_links(graph)

    @cached_property
    def upwards(self) -> Lineage:
        with on_host():
            return Lineage(self.parents)

    @cached_property
    def downwards(self) -> Lineage:
        with on_host():
            return Lineage(self.parents.T.tocsr())

    @cached_property
    def forest(self) -> Forest:
        return Forest(self.graph)

    def relatives(self, lineage: Lineage, nodes: Any, k: int | None) -> Any:
        k = None if k is None else check_count("k", k)
        rows, is_one = rows_of(self.queries.index, nodes)
        found = self._follow(lineage, rows)
        rankings = self._rankings(len(rows), found.owner, found.row, found.distance, k)
        return rankings[0] if is_one else rankings

    def common_ancestor(self, a: Any, b: Any) -> Any:
        rows_a, rows_b, is_one = paired_rows(self.queries.index, a, b)
        shared = self._lines(rows_a).merge(self._lines(rows_b), on=["owner", "row"])
        shared["steps"] = shared["steps_x"] + shared["steps_y"]
        lowest = shared.sort_values("steps", kind="stable").drop_duplicates("owner")
        row_of = dict(zip(lowest["owner"], lowest["row"], strict=True))
        names = self.queries.index.names
        answers = [names[row_of[pair]] if pair in row_of else None for pair in range(len(rows_a))]
        return answers[0] if is_one else answers

    def similar_leaves(self, nodes: Any, k: int) -> Any:
        """Those under the node's parents come first, then those under its grandparents."""
        k = check_count("k", k)
        rows, is_one = rows_of(self.queries.index, nodes)
        blocks = [rows[some] for some in pieces(len(rows), _NODES_AT_ONCE)]
        rankings = [
            one for block in blocks for one in self._closest_kin(self._kin(block, k), block, k)
        ]
        return rankings[0] if is_one else rankings

    def _kin(self, rows: np.ndarray, k: int) -> pd.DataFrame:
        """The leaves that may be among the first `k` of each of `rows`, and the steps to them."""
        lines = self._lines(rows)
        # Beyond the first ancestor that has enough leaves, none can make the list.
        is_enough = self._leaf_counts[lines["row"]] > k
        last_step = lines["steps"].where(is_enough, np.inf).groupby(lines["owner"]).transform("min")
        lines = lines[lines["steps"] <= last_step]
        ancestors, which = np.unique(lines["row"], return_inverse=True)
        below = self._follow(self.downwards, ancestors)
        below = Relatives(*(part[self._is_leaf[below.row]] for part in below))
        bounds = below.owner.searchsorted(np.arange(len(ancestors) + 1))
        # From here on, each line of `lines` is repeated for each leaf under its ancestor.
        firsts, counts = bounds[which], np.diff(bounds)[which]
        places = np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        kin = lines.iloc[np.repeat(np.arange(len(lines)), counts)]
        kin = kin.assign(leaf=below.row[places], steps_down=below.steps[places])
        return kin[kin["leaf"] != rows[kin["owner"]]]

    def _closest_kin(self, kin: pd.DataFrame, rows: np.ndarray, k: int) -> list:
        points = self.queries.points
        distances = self.queries.space.distance(points[rows[kin["owner"]]], points[kin["leaf"]])
        kin = kin.assign(distance=distances.numpy())
        kin = kin.sort_values(["owner", "steps", "steps_down", "distance"])
        kin = kin.drop_duplicates(["owner", "leaf"])
        owner, leaf, distance = (kin[title].to_numpy() for title in ("owner", "leaf", "distance"))
        return self._rankings(len(rows), owner, leaf, distance, k)

    def _rankings(
        self, count: int, owner: np.ndarray, row: np.ndarray, distance: np.ndarray, k: int | None
    ) -> list:
        bounds = owner.searchsorted(np.arange(count + 1))
        stretches = map(slice, bounds[:-1], bounds[1:], strict=True)
        return [self.queries.named(row[some][:k], distance[some][:k]) for some in stretches]

    @cached_property
    def _is_leaf(self) -> np.ndarray:
        return self.parents.count_nonzero(axis=0) == 0

    @cached_property
    def _leaf_counts(self) -> np.ndarray:
        """At least this many leaves are under each node."""
        return self.forest.subtree_sums(self._is_leaf)

    @property
    def sizes(self) -> np.ndarray:
        """Each node's descendants, with itself; without the closure, those by one parent each."""
        return np.maximum(self.forest.sizes, 1 + self.graph.adjacency.count_nonzero(axis=0))

    @property
    def depths(self) -> np.ndarray:
        return self.forest.path_sums(np.ones(len(self.graph.nodes))) - 1

    def branches(self, captions: Sequence[str] | None) -> Labels:
        """Each node's top branch. One that holds most of the nodes gives way to its own."""
        parent, sizes = self.forest.parent[:-1], self.forest.sizes
        count = len(parent)
        is_trunk = np.append(sizes > _LARGEST_BRANCH_SHARE * count, True)
        is_top = is_trunk[parent] & ~is_trunk[:-1]
        top = self.forest.path_maxima(np.where(is_top, 1 + np.arange(count), 0)) - 1
        top = np.where(top >= 0, top, np.arange(count))
        # A leaf that hangs from the trunk is no branch, and takes the name of its parent.
        top = np.where((sizes[top] == 1) & (parent[top] < count), parent[top], top)
        names = self.queries.index.texts.to_numpy()
        if captions is not None:
            names = np.where(np.array(captions, object) == "", names, np.array(captions, object))
        return Labels.from_pairs(np.arange(count), names[top], count)

    def _lines(self, rows: np.ndarray) -> pd.DataFrame:
        """Each of `rows` itself, at no steps, and its ancestors."""
        found = self._follow(self.upwards, rows)
        selves = pd.DataFrame({"owner": np.arange(len(rows)), "row": rows, "steps": 0})
        above = pd.DataFrame({"owner": found.owner, "row": found.row, "steps": found.steps})
        return pd.concat([selves, above], ignore_index=True)

    def _follow(self, lineage: Lineage, rows: np.ndarray) -> Relatives:
        found = lineage(rows, self.queries.points, self.queries.space)
        return Relatives(*(part.numpy() for part in found))
