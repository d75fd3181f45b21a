"""Random walks, many at a time."""

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.checks import check_positive


class Walker:
    """Draws uniform, weighted or node2vec walks along the arcs of a CSR matrix.

    `p` and `q` are node2vec's: a step back has its weight divided by `p`, and a step to a node
    that the previous one does not link to by `q`. Memory is linear in the arcs for any of them.
    """

    def __init__(self, adjacency: sp.csr_array, p: float = 1.0, q: float = 1.0) -> None:
        self.p, self.q = check_positive("p", p), check_positive("q", q)
        self.first, self.heads = adjacency.indptr, adjacency.indices
        self.degree = np.diff(self.first)
        self.starts = np.flatnonzero(self.degree)
        self.weighted = adjacency.data.min() != adjacency.data.max()
        self.second_order = p != 1 or q != 1
        if self.weighted or self.second_order:
            # Each node's arcs divide one unit of this scale among them.
            shares = adjacency.data / np.repeat(adjacency.sum(axis=1, dtype=float), self.degree)
            self.marks = np.concatenate([[0], np.cumsum(shares)])
        if self.second_order:
            tails = np.repeat(np.arange(len(self.degree)), self.degree)
            self.keys = tails * len(self.degree) + self.heads

    def walk(
        self, starts: np.ndarray, length: int, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """One row of `length` nodes from each start, and the stretch that each node belongs to.

        A walk that meets a sink starts a new stretch at a random node, so no row needs padding.
        """
        nodes = np.empty((length, len(starts)), np.int32)
        restarted = np.zeros(nodes.shape, bool)
        nodes[0] = starts
        for step in range(1, length):
            at = nodes[step - 1]
            nodes[step] = self._step(at, random.random(len(at)))
            stuck = restarted[step] = self.degree[at] == 0
            if self.second_order and step > 1:
                rows = np.flatnonzero(~stuck & ~restarted[step - 1])
                nodes[step, rows] = self._biased_step(nodes[step - 2, rows], at[rows], random)
            nodes[step, stuck] = random.choice(self.starts, np.count_nonzero(stuck))
        return nodes.T, restarted.T.cumsum(axis=1, dtype=np.int32)

    def _step(self, at: np.ndarray, draw: np.ndarray) -> np.ndarray:
        """The neighbour that lies a share `draw` of the way through each node's weight."""
        first, degree = self.first[at], self.degree[at]
        if self.weighted:
            arc = np.searchsorted(self.marks, self.marks[first] + draw, side="right") - 1
        else:
            arc = first + (draw * degree).astype(first.dtype)
        return self.heads[np.minimum(arc, first + degree - 1)]

    def _biased_step(
        self, previous: np.ndarray, at: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """Rejection sampling, with the step back drawn apart so that no `p` slows it."""
        arc, returns = self._find_arcs(at, previous)
        back_from = self.marks[arc] - self.marks[self.first[at]]
        back_share = np.where(returns, self.marks[arc + 1] - self.marks[arc], 0)
        ceiling = max(1, 1 / self.q)
        back_chance = back_share / (back_share + self.p * ceiling * (1 - back_share))
        chosen, pending = previous.copy(), np.arange(len(at))
        while len(pending):
            pending = pending[random.random(len(pending)) >= back_chance[pending]]
            draw = random.random(len(pending)) * (1 - back_share[pending])
            draw += back_share[pending] * (draw >= back_from[pending])
            candidate = self._step(at[pending], draw)
            bias = np.where(self._find_arcs(previous[pending], candidate)[1], 1, 1 / self.q)
            accepted = random.random(len(pending)) * ceiling < bias
            chosen[pending[accepted]] = candidate[accepted]
            pending = pending[~accepted]
        return chosen

    def _find_arcs(self, tails: np.ndarray, heads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The position of each arc, and whether it exists."""
        keys = tails.astype(np.int64) * len(self.degree) + heads
        arc = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return arc, self.keys[arc] == keys
