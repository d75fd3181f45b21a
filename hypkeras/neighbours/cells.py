"""Nearest neighbours among dense rows: cut the data into cells, and search the cells nearby."""

from __future__ import annotations

from functools import partial

import numpy as np
import scipy.sparse as sp
from scipy.cluster.hierarchy import leaves_list, linkage

from hypkeras.basics.threads import pieces, run_all
from hypkeras.neighbours.blocks import Euclidean, Metric

_MOST_EXACT = 12_000
_CELL_SIZE = 160
_VOTES = 12  # how many nearby cells each point votes for
_RECALL = 0.985
_MOST_CANDIDATES = 40_000
_DISTANCES_AT_ONCE = 1 << 20


def search(
    data: np.ndarray, k: int, metric: Metric, random: np.random.Generator, threads: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`(order, rows, distances)`: the `k` neighbours of each row of `data[order]`, among those.

    The order keeps cells together, which speeds up every later pass over the neighbours. Small
    data is searched exactly. Otherwise a sample is, to learn how far the search has to look.
    """
    count = len(data)
    rows, distances = np.empty((count, k), np.int32), np.empty((count, k), np.float32)

    def fill(members: slice, candidates: np.ndarray) -> None:
        others = data if len(candidates) == count else data.take(candidates, axis=0)
        size = max(_DISTANCES_AT_ONCE // len(candidates), 2 * _CELL_SIZE)
        for piece in pieces(members.stop - members.start, size):
            own = np.arange(members.start, members.stop)[piece]
            found, lengths = metric.nearest(data[own], others, k + 1)
            rows[own], distances[own] = _without_self(own, candidates[found], lengths)

    if count <= max(_MOST_EXACT, 40 * k):
        everyone = np.arange(count)
        run_all([partial(fill, some, everyone) for some in pieces(count, 320)], threads)
        return everyone, rows, distances
    votes = _nearest_centres(data, random, threads)
    order = np.argsort(votes[:, 0], kind="stable")
    data, votes = data[order], votes[order]
    sizes = np.bincount(votes[:, 0], minlength=votes.max() + 1)
    first, closeness = np.cumsum([0, *sizes]), _closeness(votes, len(sizes))

    def ranked(cell: int) -> np.ndarray:
        near = slice(closeness.indptr[cell], closeness.indptr[cell + 1])
        others = closeness.indices[near]
        return others[np.argsort(-np.where(others == cell, np.inf, closeness.data[near]))]

    sample = random.choice(count, 192, replace=False)
    tasks = [partial(metric.nearest, data[sample[some]], data, k + 1) for some in pieces(192, 48)]
    needs = []
    for row, found in zip(sample, np.vstack([t[0] for t in run_all(tasks, threads)]), strict=True):
        cells, reached = ranked(votes[row, 0]), np.full(len(sizes), count)
        reached[cells] = np.cumsum(sizes[cells]) - sizes[cells]
        needs.append(reached[votes[found, 0]])
    budget = np.clip(np.quantile(needs, _RECALL), 8 * k, max(_MOST_CANDIDATES, 8 * k))

    def fill_cell(cell: int) -> None:
        cells = ranked(cell)
        cells = cells[np.cumsum(sizes[cells]) - sizes[cells] <= budget]
        # Only a heap of copies makes a cell far larger than the rest; part of it will do.
        taken = np.minimum(sizes[cells], int(budget))
        candidates = np.repeat(first[cells] - np.cumsum(taken) + taken, taken) + np.arange(
            sum(taken)
        )
        fill(
            slice(*first[cell : cell + 2]), candidates if len(candidates) > k else np.arange(count)
        )

    run_all([partial(fill_cell, cell) for cell in np.flatnonzero(sizes).tolist()], threads)
    return order, rows, distances


def _without_self(
    own: np.ndarray, found: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Drop each row itself or, where copies have crowded it out, its farthest neighbour."""
    dropped = np.where(found == own[:, None], np.inf, lengths).argmax(axis=1)
    for part in (found, lengths):
        part[np.arange(len(own)), dropped] = part[:, -1]
    return found[:, :-1], lengths[:, :-1]


def _nearest_centres(
    data: np.ndarray, random: np.random.Generator, threads: int | None
) -> np.ndarray:
    """Each row's nearest k-means centres, nearest first. Similar centres get close numbers."""

    def assign(rows: np.ndarray, k: int) -> np.ndarray:
        def block(some: slice) -> np.ndarray:
            found, lengths = Euclidean().nearest(rows[some], centres, max(k, 2))
            return np.take_along_axis(found, lengths.argsort(axis=1)[:, :k], 1).astype(np.int32)

        return np.vstack(
            run_all([partial(block, some) for some in pieces(len(rows), 512)], threads)
        )

    cells = min(len(data) // _CELL_SIZE, int(4 * np.sqrt(len(data))))
    sample = data[random.choice(len(data), 40 * cells, replace=False)]
    centres = sample[:cells]
    for _ in range(4):
        at = assign(sample, 1)[:, 0], np.arange(len(sample))
        members = sp.csr_array((np.ones(len(sample)), at), (cells, len(sample)))
        sizes = members.sum(axis=1)[:, None]
        centres = np.where(sizes > 0, members @ sample / np.maximum(sizes, 1), centres)
        centres = centres.astype(data.dtype)
    centres = centres[leaves_list(linkage(centres, "average"))]
    return assign(data, _VOTES)


def _closeness(votes: np.ndarray, cells: int) -> sp.csr_array:
    """How likely each cell is to hold neighbours of another, from the votes of their members."""
    weights = np.tile(1 / np.arange(1, _VOTES + 1, dtype=np.float32), len(votes))
    at = np.repeat(votes[:, 0], _VOTES), votes.ravel()
    direct = sp.csr_array((weights, at), (cells, cells))
    direct = sp.diags_array(1 / np.maximum(direct.sum(axis=1), 1)) @ (direct + 0.5 * direct.T)
    twice = direct @ direct
    return sp.csr_array(direct + twice + 0.1 * twice @ direct)
