"""Questions to ask of a trained table, by node name."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from hypkeras.basics.checks import check_count, check_finite
from hypkeras.basics.names import Name, NodeIndex
from hypkeras.geometry import Space, from_tangent, to_tangent
from hypkeras.geometry.points import checked
from hypkeras.graph_embedding.missing_links import LinkRanker
from hypkeras.neighbours.point_search import PointSearch

Ranking = list[tuple[Name, float]]

_FLOAT64_ROUNDING = 1e-14  # of the length of a unit vector


def rows_of(index: NodeIndex, nodes: Any) -> tuple[np.ndarray, bool]:
    """The rows of one name or of several, and whether it was one."""
    is_one = isinstance(nodes, str) or not isinstance(nodes, Iterable)
    if isinstance(nodes, tuple):  # networkx's grids name their nodes by tuples
        is_one = bool(index.find([nodes])[0] >= 0)
    return index.rows([nodes] if is_one else nodes), is_one


def paired_rows(index: NodeIndex, a: Any, b: Any) -> tuple[np.ndarray, np.ndarray, bool]:
    """Equally many rows for `a` and `b`, either of which may be one name; and whether both were."""
    rows_a, is_one_a = rows_of(index, a)
    rows_b, is_one_b = rows_of(index, b)
    if not (is_one_a or is_one_b) and len(rows_a) != len(rows_b):
        raise ValueError(f"Names are paired up. Received {len(rows_a)} and {len(rows_b)} of them.")
    rows_a, rows_b = np.broadcast_arrays(rows_a, rows_b)
    return rows_a, rows_b, is_one_a and is_one_b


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
            rankings = list(map(self.named, *self.nearest_rows(rows, k), strict=True))
        else:
            # One more than wanted, as a node may be among its own candidates.
            answers = zip(rows, *self._nearest_among(self.points[rows], k + 1, among), strict=True)
            rankings = [
                self.named(found[found != row][:k], lengths[found != row][:k])
                for row, found, lengths in answers
            ]
        return rankings[0] if is_one else rankings

    def nearest_to(self, points: Any, k: int, among: np.ndarray | None) -> Any:
        """A ranking for one point or a list for several."""
        points, width = np.asarray(points, float), self.points.shape[1]
        if points.ndim not in (1, 2) or points.shape[-1] != width:
            raise ValueError(
                f"`points` must be polar, of shape `(count, {width})`: a radius and then a unit "
                f"direction. Received shape {points.shape}. `geometry.from_tangent` and "
                "`geometry.from_poincare` convert other coordinates."
            )
        check_finite(points)
        queries = _with_unit_directions(np.array(checked(points.reshape(-1, width))))
        rankings = list(
            map(self.named, *self._nearest_among(queries, check_count("k", k), among), strict=True)
        )
        return rankings[0] if points.ndim == 1 else rankings

    def _nearest_among(
        self, points: np.ndarray, k: int, among: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        allowed = np.arange(len(self.points)) if among is None else np.flatnonzero(among)
        search = self.search if among is None else PointSearch(self.points[allowed], self.space)
        places, distances = search.nearest_to(points, min(k, len(allowed)))
        return allowed[places], distances.numpy()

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
        stretches = map(
            slice, links.source.searchsorted(rows), links.source.searchsorted(rows + 1), strict=True
        )
        rankings = [self.named(links.target[some], links.chance[some]) for some in stretches]
        return rankings[0] if is_one else rankings

    def named(self, rows: np.ndarray, distances: np.ndarray) -> Ranking:
        names = self.index.names
        return list(zip([names[row] for row in rows], distances.tolist(), strict=True))


def _with_unit_directions(points: np.ndarray) -> np.ndarray:
    """Far out, float32's error in a direction's length matters, but so would rounding one again."""
    lengths = np.linalg.norm(points[:, 1:], axis=1)
    is_unit = abs(lengths - 1) < _FLOAT64_ROUNDING
    return np.where(is_unit[:, None], points, from_tangent(to_tangent(points)))
