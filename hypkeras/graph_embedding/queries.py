"""Questions to ask of a trained table, by node name."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import scipy.sparse as sp
import tensorflow as tf
from scipy.linalg import orthogonal_procrustes

from hypkeras import geometry
from hypkeras.basics.checks import check_count
from hypkeras.basics.names import Name, NodeIndex
from hypkeras.basics.threads import pieces
from hypkeras.neighbours.point_search import PointSearch

Ranking = list[tuple[Name, float]]


class Queries:
    """Exact rankings of a fixed `(nodes, 1 + dim)` array of points."""

    def __init__(self, index: NodeIndex, points: np.ndarray, kind: geometry.Geometry) -> None:
        self.index, self.points, self.kind = index, points, kind
        self._nearest: Any = None

    def rows(self, nodes: Any) -> tuple[np.ndarray, bool]:
        """The rows of one name or of several, and whether it was one."""
        single = isinstance(nodes, str) or not isinstance(nodes, Iterable)
        single |= (
            isinstance(nodes, tuple)
            and isinstance(nodes, Hashable)
            and self.index.find([nodes])[0] >= 0
        )
        return self.index.rows([nodes] if single else nodes), bool(single)

    def nearest_rows(self, rows: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        if self._nearest is None:
            signature = [tf.TensorSpec([None], tf.int32), tf.TensorSpec([], tf.int32)]
            search = PointSearch(self.points, self.kind)
            self._nearest = tf.function(search.nearest, signature, autograph=False)
        found, distances = self._nearest(rows.astype(np.int32), min(k, len(self.points) - 1))
        return found.numpy(), distances.numpy()

    def nearest(self, nodes: Any, k: int, without: sp.csr_array | None = None) -> Any:
        """A ranking for one name or a list for several, passing over the entries of `without`."""
        (rows, single), k = self.rows(nodes), check_count("k", k)
        rankings: list[Ranking] = [[] for _ in rows]
        skipped = np.zeros(len(rows), int) if without is None else np.diff(without.indptr)[rows]
        # Hubs need long lists, which the other queries should not pay for.
        extra = np.where(skipped > 0, 4 ** np.ceil(np.log2(skipped + 1) / 2), 0).astype(int)
        for more in np.unique(extra):
            group = np.flatnonzero(extra == more)
            answers = zip(group, *self.nearest_rows(rows[group], k + int(more)), strict=True)
            for at, found, distances in answers:
                if without is not None:
                    linked = without.indices[slice(*without.indptr[rows[at] : rows[at] + 2])]
                    kept = ~np.isin(found, linked)
                    found, distances = found[kept], distances[kept]
                rankings[at] = self._named(found[:k], distances[:k])
        return rankings[0] if single else rankings

    def ancestors(self, nodes: Any, k: int) -> Any:
        """The nearest nodes among those that lie closer to the origin."""
        (rows, single), k = self.rows(nodes), check_count("k", k)
        radius, rankings = self.points[:, 0], dict[Any, Ranking]()
        wanted = np.minimum(np.sort(radius).searchsorted(radius[rows]), k)
        pending, depth = np.arange(len(rows)), 2 * k
        while len(pending):
            for at, found, distances in zip(
                pending, *self.nearest_rows(rows[pending], depth), strict=True
            ):
                inner = radius[found] < radius[rows[at]]
                rankings[at] = self._named(found[inner][:k], distances[inner][:k])
            pending, depth = pending[[len(rankings[at]) < wanted[at] for at in pending]], 4 * depth
        return rankings[0] if single else list(rankings.values())

    def missing_links(self, links: sp.csr_array, k: int, directed: bool) -> list[tuple]:
        """The `k` closest pairs in the whole graph that have no edge."""
        count, best = len(self.points), (np.empty((0, 2), int), np.empty(0))
        pending, depth = np.arange(count), 8
        while len(pending):
            horizon = np.empty(len(pending))
            for some in pieces(len(pending), 1 + (1 << 20) // depth):
                found, distances = self.nearest_rows(pending[some], depth)
                horizon[some] = distances[:, -1]
                pairs = np.column_stack([np.repeat(pending[some], found.shape[1]), found.ravel()])
                absent = links[pairs[:, 0], pairs[:, 1]] == 0
                pairs = np.vstack([best[0], np.sort(pairs[absent], axis=1)])
                distances = np.append(best[1], distances.ravel()[absent])
                unique = np.unique(pairs[:, 0] * count + pairs[:, 1], return_index=True)[1]
                kept = unique[np.argsort(distances[unique], kind="stable")[:k]]
                best = pairs[kept], distances[kept]
            # Only a node whose list ended short of the k-th pair can be hiding a better one.
            limit = best[1][-1] if len(best[1]) == k else np.inf
            pending, depth = pending[(horizon < limit) & (depth < count - 1)], 8 * depth
        if directed:  # child first
            best[0][:] = np.take_along_axis(best[0], np.argsort(-self.points[best[0], 0]), 1)
        names = self.index.names
        return [(names[a], names[b], float(d)) for (a, b), d in zip(*best, strict=True)]

    def distance(self, a: Any, b: Any) -> Any:
        (first, single), (second, also) = self.rows(a), self.rows(b)
        if not (single or also) and len(first) != len(second):
            raise ValueError(
                f"Distances are between pairs. Received {len(first)} and {len(second)} names."
            )
        distances = geometry.distance(self.points[first], self.points[second], self.kind).numpy()
        return float(distances[0]) if single and also else distances

    def aligned_to(self, other: Queries) -> np.ndarray:
        """These points after the isometry that lays the shared nodes best over `other`'s."""
        rows = other.index.find(self.index.names)
        if (rows >= 0).sum() < 2 or (self.kind, self.points.shape[1]) != (
            other.kind,
            other.points.shape[1],
        ):
            raise ValueError(
                "Aligning needs one geometry, one `dim`, and at least two shared nodes."
            )
        ours, theirs = self.points[rows >= 0], other.points[rows[rows >= 0]]
        here, there = (geometry.centre(points, None, self.kind) for points in (ours, theirs))
        moved, target = (
            geometry.to_tangent(geometry.recentre(points, middle, self.kind)).numpy()
            for points, middle in ((self.points, here), (theirs, there))
        )
        turned = geometry.from_tangent(moved @ orthogonal_procrustes(moved[rows >= 0], target)[0])
        back = geometry.polar(there[0], -there[1:])
        return geometry.recentre(turned, back, self.kind).numpy()

    def _named(self, rows: np.ndarray, distances: np.ndarray) -> Ranking:
        names = self.index.names
        return list(zip([names[row] for row in rows], distances.tolist(), strict=True))
