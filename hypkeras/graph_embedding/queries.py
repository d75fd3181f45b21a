"""Questions to ask of a trained table, by node name."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.checks import check_count
from hypkeras.basics.names import Name, NodeIndex
from hypkeras.basics.threads import pieces
from hypkeras.geometry import Space
from hypkeras.neighbours.point_search import PointSearch

Ranking = list[tuple[Name, float]]
_PAIRS_AT_ONCE = 1 << 20


def rows_of(index: NodeIndex, nodes: Any) -> tuple[np.ndarray, bool]:
    """The rows of one name or of several, and whether it was one."""
    is_one = isinstance(nodes, str) or not isinstance(nodes, Iterable)
    if isinstance(nodes, tuple):  # networkx's grids name their nodes by tuples
        is_one = bool(index.find([nodes])[0] >= 0)
    return index.rows([nodes] if is_one else nodes), is_one


class Queries:
    """Exact rankings of a fixed `(nodes, 1 + dim)` array of polar points."""

    def __init__(self, index: NodeIndex, points: np.ndarray, space: Space) -> None:
        self.index = index
        self.points = points
        self.space = space

    @cached_property
    def search(self) -> PointSearch:
        return PointSearch(self.points, self.space)

    def nearest_rows(self, rows: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        found, distances = self.search.nearest(rows, min(k, len(self.points) - 1))
        return found.numpy(), distances.numpy()

    def nearest(self, nodes: Any, k: int, without: sp.csr_array | None = None) -> Any:
        """A ranking for one name or a list for several, passing over the entries of `without`."""
        rows, is_one = rows_of(self.index, nodes)
        k = check_count("k", k)
        skipped = np.zeros(len(rows), int) if without is None else np.diff(without.indptr)[rows]
        # Hubs need long lists, which the other queries should not pay for.
        spare = np.where(skipped > 0, 4 ** np.ceil(np.log2(skipped + 1) / 2), 0).astype(int)
        rankings: list[Ranking] = [[] for _ in rows]
        for more in np.unique(spare):
            group = np.flatnonzero(spare == more)
            answers = self.nearest_rows(rows[group], k + int(more))
            for place, found, distances in zip(group, *answers, strict=True):
                if without is not None:
                    first, last = without.indptr[rows[place] : rows[place] + 2]
                    kept = ~np.isin(found, without.indices[first:last])
                    found, distances = found[kept], distances[kept]
                rankings[place] = self._named(found[:k], distances[:k])
        return rankings[0] if is_one else rankings

    def ancestors(self, nodes: Any, k: int) -> Any:
        """The nearest nodes among those that lie closer to the origin."""
        rows, is_one = rows_of(self.index, nodes)
        k = check_count("k", k)
        radius = self.points[:, 0]
        wanted = np.minimum(np.sort(radius).searchsorted(radius[rows]), k)
        rankings: list[Ranking] = [[] for _ in rows]
        pending = np.arange(len(rows))
        depth = 2 * k
        while len(pending):
            answers = self.nearest_rows(rows[pending], depth)
            for place, found, distances in zip(pending, *answers, strict=True):
                is_inner = radius[found] < radius[rows[place]]
                rankings[place] = self._named(found[is_inner][:k], distances[is_inner][:k])
            pending = pending[[len(rankings[place]) < wanted[place] for place in pending]]
            depth *= 4
        return rankings[0] if is_one else rankings

    def missing_links(self, links: sp.csr_array, k: int, directed: bool) -> list[tuple]:
        """The `k` closest pairs in the whole graph that have no edge."""
        count = len(self.points)
        best_pairs = np.empty((0, 2), int)
        best_distances = np.empty(0)
        pending = np.arange(count)
        depth = 8
        while len(pending):
            horizon = np.empty(len(pending))
            for some in pieces(len(pending), 1 + _PAIRS_AT_ONCE // depth):
                found, distances = self.nearest_rows(pending[some], depth)
                horizon[some] = distances[:, -1]
                pairs = np.column_stack([np.repeat(pending[some], found.shape[1]), found.ravel()])
                absent = links[pairs[:, 0], pairs[:, 1]] == 0
                pairs = np.vstack([best_pairs, np.sort(pairs[absent], axis=1)])
                distances = np.append(best_distances, distances.ravel()[absent])
                _, unique = np.unique(pairs[:, 0] * count + pairs[:, 1], return_index=True)
                kept = unique[np.argsort(distances[unique], kind="stable")[:k]]
                best_pairs, best_distances = pairs[kept], distances[kept]
            # Only a node whose list ended short of the k-th pair can be hiding a better one.
            limit = best_distances[-1] if len(best_distances) == k else np.inf
            pending = pending[(horizon < limit) & (depth < count - 1)]
            depth *= 8
        if directed:
            child_first = np.argsort(-self.points[best_pairs, 0])
            best_pairs = np.take_along_axis(best_pairs, child_first, axis=1)
        names = self.index.names
        answers = zip(best_pairs, best_distances.tolist(), strict=True)
        return [(names[a], names[b], distance) for (a, b), distance in answers]

    def _named(self, rows: np.ndarray, distances: np.ndarray) -> Ranking:
        names = self.index.names
        return list(zip([names[row] for row in rows], distances.tolist(), strict=True))
