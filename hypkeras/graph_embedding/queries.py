"""Questions to ask of a trained table, by node name."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from hypkeras.basics.checks import check_count
from hypkeras.basics.names import Name, NodeIndex
from hypkeras.geometry import Space
from hypkeras.graph_embedding.missing_links import LinkRanker
from hypkeras.neighbours.point_search import PointSearch

Ranking = list[tuple[Name, float]]


def rows_of(index: NodeIndex, nodes: Any) -> tuple[np.ndarray, bool]:
    """The rows of one name or of several, and whether it was one."""
    is_one = isinstance(nodes, str) or not isinstance(nodes, Iterable)
    if isinstance(nodes, tuple):  # networkx's grids name their nodes by tuples
        is_one = bool(index.find([nodes])[0] >= 0)
    return index.rows([nodes] if is_one else nodes), is_one


def mask_of(index: NodeIndex, among: Any) -> np.ndarray | None:
    """Which rows the names in `among` have, if it is given."""
    if among is None:
        return None
    rows, _ = rows_of(index, among)
    if not len(rows):
        raise ValueError("`among` is empty, so there is nothing to choose from.")
    return np.isin(np.arange(len(index.names)), rows)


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

    def nearest(self, nodes: Any, k: int, among: np.ndarray | None = None) -> Any:
        """A ranking for one name or a list for several, of the nodes in the mask `among`."""
        rows, is_one = rows_of(self.index, nodes)
        k = check_count("k", k)
        if among is None:
            rankings = list(map(self._named, *self.nearest_rows(rows, k)))
        else:
            allowed = np.flatnonzero(among)
            search = PointSearch(self.points[allowed], self.space)
            # One more than wanted, as a node may be among its own candidates.
            places, distances = search.nearest_to(self.points[rows], min(k + 1, len(allowed)))
            answers = zip(rows, allowed[places], distances.numpy(), strict=True)
            rankings = [
                self._named(found[found != row][:k], lengths[found != row][:k])
                for row, found, lengths in answers
            ]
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

    def missing_links(
        self, ranker: LinkRanker, nodes: Any, k: int, among: np.ndarray | None
    ) -> Any:
        if nodes is None:
            links = ranker.overall(k, among)
            names = self.index.names
            answers = zip(*(column.tolist() for column in links), strict=True)
            return [(names[source], names[target], chance) for source, target, chance in answers]
        rows, is_one = rows_of(self.index, nodes)
        links = ranker.for_each(np.unique(rows), k, among)
        stretches = map(slice, links.source.searchsorted(rows), links.source.searchsorted(rows + 1))
        rankings = [self._named(links.target[some], links.chance[some]) for some in stretches]
        return rankings[0] if is_one else rankings

    def _named(self, rows: np.ndarray, distances: np.ndarray) -> Ranking:
        names = self.index.names
        return list(zip([names[row] for row in rows], distances.tolist(), strict=True))
