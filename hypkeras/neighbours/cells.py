"""Nearest neighbours among dense rows: cut the data into cells, and search the cells nearby."""

from functools import partial

import numpy as np
import scipy.sparse as sp
from scipy.cluster.hierarchy import leaves_list, linkage

from hypkeras.basics.progress import counting
from hypkeras.basics.threads import pieces, run_all
from hypkeras.neighbours.blocks import BlockSearch, Nearest, nearest_euclidean
from hypkeras.neighbours.selection import smallest

_MOST_EXACT = 12_000  # up to here, all pairs cost no more than making cells does
_EXACT_ROWS_PER_NEIGHBOUR = 40  # with fewer, a row's candidates would be most of the data anyway
_CELL_SIZE = 160  # enough rows for a matrix product to run at full speed
_DISTANCES_AT_ONCE = 1 << 20  # these stay in the processor's cache
_OTHERS_AT_ONCE = 8192

# Rough k-means will do, as cells only say where to look.
_K_MEANS_ROUNDS = 4
_K_MEANS_ROWS_PER_CELL = 40
_VOTES = 12  # how many nearby cells each point votes for

# A sample is searched exactly, to learn how many candidates it takes to reach this recall.
_RECALL = 0.985
_SAMPLE_ROWS = 192
_FEWEST_CANDIDATES_PER_NEIGHBOUR = 8
_MOST_CANDIDATES = 40_000  # keeps the time linear on data with no structure


def search(
    data: np.ndarray, k: int, nearest: BlockSearch, random: np.random.Generator, threads: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`(order, rows, distances)`: the `k` neighbours of each row of `data[order]`, among those.

    The order keeps cells together, which speeds up every later pass over the neighbours. Small
    data is searched exactly.
    """
    count = len(data)
    everyone = np.arange(count)
    rows = np.empty((count, k), np.int32)
    distances = np.empty((count, k), np.float32)

    def fill(members: np.ndarray, candidates: np.ndarray) -> None:
        others = data if len(candidates) == count else data.take(candidates, axis=0)
        size = max(_DISTANCES_AT_ONCE // len(candidates), 2 * _CELL_SIZE)
        for piece in pieces(len(members), size):
            own = members[piece]
            found, lengths = nearest(data[own], others, k + 1)
            rows[own], distances[own] = _without_self(own, candidates[found], lengths)

    if count <= max(_MOST_EXACT, _EXACT_ROWS_PER_NEIGHBOUR * k):
        blocks = pieces(count, 2 * _CELL_SIZE)
        run_all([partial(fill, everyone[some], everyone) for some in blocks], threads)
        return everyone, rows, distances

    cells = _Cells(_nearest_centres(data, random, threads))
    data = data[cells.order]
    sample = random.choice(count, _SAMPLE_ROWS, replace=False)
    exact, _ = nearest_by_parts(nearest, data[sample], data, k + 1, threads)
    needed = cells.candidates_needed(sample, exact)
    fewest = _FEWEST_CANDIDATES_PER_NEIGHBOUR * k
    budget = np.clip(np.quantile(needed, _RECALL), fewest, max(_MOST_CANDIDATES, fewest))

    filled = np.flatnonzero(cells.sizes).tolist()
    advance = counting(len(filled))

    def fill_cell(cell: int) -> None:
        candidates = cells.candidates(cell, budget)
        members = everyone[cells.first[cell] : cells.first[cell + 1]]
        fill(members, candidates if len(candidates) > k else everyone)
        advance()

    run_all([partial(fill_cell, cell) for cell in filled], threads)
    return cells.order, rows, distances


class _Cells:
    """Rows grouped by their nearest centre. Its methods number the rows as `order` lists them."""

    def __init__(self, votes: np.ndarray) -> None:
        self.order = np.argsort(votes[:, 0], kind="stable")
        votes = votes[self.order]
        self.home = votes[:, 0]
        self.sizes = np.bincount(self.home, minlength=votes.max() + 1)
        self.first = np.cumsum([0, *self.sizes])
        self.closeness = _closeness(votes, len(self.sizes))

    def ranked(self, cell: int) -> tuple[np.ndarray, np.ndarray]:
        """The cells to search for its members, likeliest first, and the rows before each."""
        near = slice(self.closeness.indptr[cell], self.closeness.indptr[cell + 1])
        others = self.closeness.indices[near]
        others = others[np.argsort(-np.where(others == cell, np.inf, self.closeness.data[near]))]
        return others, np.cumsum(self.sizes[others]) - self.sizes[others]

    def candidates_needed(self, rows: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
        """How many candidates come before the cell of each of the rows' true neighbours."""
        needed = []
        for row, found in zip(rows, neighbours, strict=True):
            cells, rows_before = self.ranked(self.home[row])
            reached_after = np.full(len(self.sizes), len(self.home))
            reached_after[cells] = rows_before
            needed.append(reached_after[self.home[found]])
        return np.array(needed)

    def candidates(self, cell: int, budget: float) -> np.ndarray:
        cells, rows_before = self.ranked(cell)
        cells = cells[rows_before <= budget]
        # Only a heap of copies makes a cell far larger than the rest; part of it will do.
        taken = np.minimum(self.sizes[cells], int(budget))
        offsets = self.first[cells] - (np.cumsum(taken) - taken)
        return np.repeat(offsets, taken) + np.arange(taken.sum())


def nearest_by_parts(
    nearest: BlockSearch, rows: np.ndarray, others: np.ndarray, k: int, threads: int | None
) -> Nearest:
    """For a few `rows` and many `others`, of which `nearest` would copy all at once."""
    parts = np.array_split(others, max(len(others) // max(_OTHERS_AT_ONCE, k), 1))
    answers = run_all([partial(nearest, rows, part, k) for part in parts], threads)
    firsts = np.cumsum([0, *map(len, parts[:-1])])
    found = np.hstack([first + own for first, (own, _) in zip(firsts, answers, strict=True)])
    best, lengths = smallest(np.hstack([lengths for _, lengths in answers]), k)
    return np.take_along_axis(found, best, axis=1), lengths


def _without_self(own: np.ndarray, found: np.ndarray, lengths: np.ndarray) -> Nearest:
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
            found, lengths = nearest_euclidean(rows[some], centres, max(k, 2))
            return np.take_along_axis(found, lengths.argsort(axis=1)[:, :k], 1).astype(np.int32)

        tasks = [partial(block, some) for some in pieces(len(rows), 512)]
        return np.vstack(run_all(tasks, threads))

    # Beyond the second limit, assigning rows to cells would cost more than the search.
    cells = min(len(data) // _CELL_SIZE, int(4 * np.sqrt(len(data))))
    sample = data[random.choice(len(data), _K_MEANS_ROWS_PER_CELL * cells, replace=False)]
    centres = sample[:cells]
    for _ in range(_K_MEANS_ROUNDS):
        places = assign(sample, k=1)[:, 0], np.arange(len(sample))
        members = sp.csr_array((np.ones(len(sample)), places), shape=(cells, len(sample)))
        sizes = members.sum(axis=1)[:, None]
        means = members @ sample / np.maximum(sizes, 1)
        centres = np.where(sizes > 0, means, centres).astype(data.dtype)
    centres = centres[leaves_list(linkage(centres, "average"))]
    return assign(data, k=_VOTES)


def _closeness(votes: np.ndarray, cells: int) -> sp.csr_array:
    """How likely each cell is to hold neighbours of another, from the votes of their members."""
    weights = np.tile(1 / np.arange(1, _VOTES + 1, dtype=np.float32), len(votes))
    places = np.repeat(votes[:, 0], _VOTES), votes.ravel()
    cast = sp.csr_array((weights, places), shape=(cells, cells))
    # Votes received count half, and paths of two and three votes reach the cells beyond.
    direct = sp.diags_array(1 / np.maximum(cast.sum(axis=1), 1)) @ (cast + 0.5 * cast.T)
    twice = direct @ direct
    return sp.csr_array(direct + twice + 0.1 * twice @ direct)
