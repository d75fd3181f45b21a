"""How well distances alone give the graph back: neighbours, path lengths and routes.

Large graphs are scored on seeded samples.
"""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components, dijkstra

from hypkeras import geometry as geometries
from hypkeras.geometry.points import checked
from hypkeras.neighbours.point_search import PointSearch

_MOST_TARGETS = 20_000  # from each source of `distortion`


def reconstruction(
    points: np.ndarray,
    adjacency: sp.csr_array,
    geometry: str = "hyperbolic",
    sample: int = 2000,
    known: sp.csr_array | None = None,
) -> dict[str, float]:
    """The `mean_rank` and `map` (mean average precision) of neighbours among non-neighbours.

    Ties count against the embedding.

    Args:
        points: Polar points `(nodes, 1 + dim)`, as in `embedding.points`.
        adjacency: Its entries are the neighbours that each row should rank first.
        geometry: The space that the points are in.
        sample: The most nodes to score.
        known: Entries that count neither as neighbours nor as non-neighbours.
    """
    search = _search(points, geometry)
    points = np.asarray(points, float)
    rows = np.random.RandomState(0).permutation(np.flatnonzero(np.diff(adjacency.indptr)))[:sample]
    targets = [
        np.sort(search.separations(points[row], _neighbours(adjacency, row))) for row in rows
    ]
    farthest = np.array([separations[-1] for separations in targets])
    ranks = []
    precisions = []
    nearby = search.within(points[rows], limits=farthest)
    for row, own_targets, (others, separations) in zip(rows, targets, nearby, strict=True):
        is_rival = (others != row) & ~np.isin(others, _neighbours(adjacency, row))
        if known is not None:
            is_rival &= ~np.isin(others, _neighbours(known, row))
        rivals_ahead = np.sort(separations[is_rival]).searchsorted(own_targets, side="right")
        targets_so_far = np.arange(1, len(own_targets) + 1)
        ranks.append(rivals_ahead + 1)
        precisions.append(np.mean(targets_so_far / (targets_so_far + rivals_ahead)))
    return {"mean_rank": float(np.concatenate(ranks).mean()), "map": float(np.mean(precisions))}


def distortion(
    points: np.ndarray, links: sp.csr_array, geometry: str = "hyperbolic", sources: int = 50
) -> float:
    """The mean of `|scale * distance / hops - 1|` over connected pairs, at the best scale.

    Args:
        points: Polar points `(nodes, 1 + dim)`, as in `embedding.points`.
        links: The symmetric adjacency, as from `graph.links()`.
        geometry: The space that the points are in.
        sources: How many nodes to measure from.
    """
    random = np.random.default_rng(0)
    parts = []
    for source in random.permutation(np.flatnonzero(np.diff(links.indptr)))[:sources]:
        hops = dijkstra(links, indices=source, unweighted=True)
        others = random.permutation(np.flatnonzero(np.isfinite(hops) & (hops > 0)))[:_MOST_TARGETS]
        distances = geometries.distance(points[source], points[others], geometry).numpy()
        parts.append(distances / hops[others])
    ratios = np.sort(np.concatenate(parts))
    weighted_median = ratios[np.cumsum(ratios).searchsorted(ratios.sum() / 2)]
    return float(abs(ratios / (weighted_median or 1) - 1).mean())


def greedy_routing(
    points: np.ndarray, links: sp.csr_array, geometry: str = "hyperbolic", pairs: int = 2000
) -> float:
    """The share of messages that arrive, if each hop goes to the neighbour nearest the target.

    A message that comes back to a node is lost. Only the largest component takes part.

    Args:
        points: Polar points `(nodes, 1 + dim)`, as in `embedding.points`.
        links: The symmetric adjacency, as from `graph.links()`.
        geometry: The space that the points are in.
        pairs: How many messages to send.
    """
    search = _search(points, geometry)
    points = np.asarray(points, float)
    _, component = connected_components(links, directed=False)
    nodes = np.flatnonzero(component == np.bincount(component).argmax())
    random = np.random.default_rng(0)
    arrived = 0
    for _ in range(pairs):
        node, target = random.choice(nodes, 2, replace=False)
        visited = {target}
        while node not in visited:
            visited.add(node)
            options = _neighbours(links, node)
            best = search.separations(points[target], options).argmin() if len(options) > 1 else 0
            node = options[best]
        arrived += int(node == target)
    return arrived / pairs


def _search(points: np.ndarray, geometry: str) -> PointSearch:
    return PointSearch(checked(points), geometries.get(geometry))


def _neighbours(adjacency: sp.csr_array, row: int) -> np.ndarray:
    return adjacency.indices[adjacency.indptr[row] : adjacency.indptr[row + 1]].astype(np.int64)
