"""Communities: modularity proposes them, and the embedding says which of those belong together."""

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.labels import Labels
from hypkeras.geometry import Space
from hypkeras.graphs.graph import Graph
from hypkeras.graphs.louvain import louvain, membership, modularity

# Very many partitions have nearly the best modularity. Within this share of it, others decide.
_MODULARITY_SLACK = 0.03
_TRIES = 4  # of the Louvain method, which ends in a different optimum each time
_MOST_ARCS_TO_RETRY = 1_000_000
# Modularity joins small groups however distinct they are. A finer partition wins if most nodes
# are then in groups that have at least this share of their possible edges.
_FINE_RESOLUTION = 2.0
_CLOSE_KNIT_DENSITY = 0.5


def find_communities(graph: Graph, points: np.ndarray, space: Space) -> np.ndarray:
    """A number for each node, from 0 for the largest community; -1 for a node with no edge."""
    random = np.random.default_rng(0)
    links = graph.links()
    is_linked = graph.degree > 0
    tries = _TRIES if links.nnz <= _MOST_ARCS_TO_RETRY else 1
    proposals = (louvain(links, random) for _ in range(tries))
    groups = max(proposals, key=lambda one: modularity(links, one))
    least = (1 - _MODULARITY_SLACK) * modularity(links, groups)
    fine = louvain(links, random, resolution=_FINE_RESOLUTION)
    if modularity(links, fine) >= least and _is_close_knit(links, fine)[is_linked].mean() > 0.5:
        groups = fine
    else:
        # A hyperbolic radius says how popular a node is, and not where it belongs.
        vectors = points[:, 1:] if space.curved else points[:, :1] * points[:, 1:]
        groups = _joined(links, groups, vectors, slack=modularity(links, groups) - least)
    sizes = np.bincount(groups[is_linked], minlength=groups.max() + 1)
    number = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(is_linked, number[groups], -1)


def community_labels(numbers: np.ndarray) -> Labels:
    """For pictures, whose key should say what its colours are."""
    rows = np.flatnonzero(numbers >= 0)
    names = np.array([f"community {number}" for number in range(numbers.max() + 1)])
    shape = len(numbers), len(names)
    return Labels(names, sp.csr_array((np.ones(len(rows), bool), (rows, numbers[rows])), shape))


def _is_close_knit(links: sp.csr_array, groups: np.ndarray) -> np.ndarray:
    """For each node, whether its group is."""
    tails, heads = (groups[ends] for ends in links.tocoo().coords)
    sizes = np.bincount(groups)
    inner_arcs = np.bincount(tails[tails == heads], minlength=len(sizes))
    return (inner_arcs >= _CLOSE_KNIT_DENSITY * sizes * (sizes - 1.0))[groups]


def _joined(
    links: sp.csr_array, groups: np.ndarray, vectors: np.ndarray, slack: float
) -> np.ndarray:
    """Join the two linked groups that overlap most, until that would cost more than `slack`."""
    members = membership(groups, float)
    between = sp.coo_array(members.T @ links @ members / links.sum(dtype=float))
    volume = between.sum(axis=1)
    sizes = members.sum(axis=0)
    sums = members.T @ vectors
    squares = members.T @ np.square(vectors).sum(axis=1)
    owner = np.arange(len(sizes))
    while True:
        tails, heads = (owner[ends] for ends in between.coords)
        apart = np.flatnonzero(tails < heads)
        if not len(apart):
            return owner[groups]
        centres = sums / sizes[:, None]
        spread = squares / sizes - np.square(centres).sum(axis=1)
        gaps = np.square(centres[tails[apart]] - centres[heads[apart]]).sum(axis=1)
        closest = apart[np.argmin(gaps / (spread[tails[apart]] + spread[heads[apart]] + 1e-12))]
        kept, gone = tails[closest], heads[closest]
        shared = between.data[(tails == kept) & (heads == gone)].sum()
        slack += 2 * (shared - volume[kept] * volume[gone])
        if slack < 0:
            return owner[groups]
        owner[owner == gone] = kept
        for total in (volume, sizes, sums, squares):
            total[kept] += total[gone]
