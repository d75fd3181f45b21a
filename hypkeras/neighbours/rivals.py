"""Each node's rivals: the nearest nodes that it has no edge to.

Points come as `Space.pair_features`, so one compiled loop serves every geometry.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.threads import kernel, pieces, run_all
from hypkeras.geometry.features import FIRST_AXIS, GROWTH, REACH, SHRINKAGE, cosh_between

# Up to this many nodes, comparing all pairs takes no longer than the trees below do.
_MOST_EXACT = 6000
# Each tree cuts the directions into cells by random planes. A node is compared with the rest of
# its leaf, and with the innermost nodes of each larger cell, which are near to all within it.
_TREES = 3
_LEAF_SIZE = 256
_INNERMOST = 24
_QUERIES_AT_ONCE = 256
_LEAVES_AT_ONCE = 16
_FLOAT32_GROWTH = 1e5  # beyond this radius, about 11, close directions need float64


class _Search(NamedTuple):
    """The graph, and each query's sorted list so far, in the row that `answer_row` gives it."""

    features: np.ndarray
    first: np.ndarray
    heads: np.ndarray
    answer_row: np.ndarray
    found: np.ndarray
    scores: np.ndarray


def find_rivals(
    features: np.ndarray,
    links: sp.csr_array,
    k: int,
    random: np.random.Generator,
    queries: np.ndarray | None = None,
    among: np.ndarray | None = None,
) -> np.ndarray:
    """`(queries, k)` rows, nearest first and padded with -1. Approximate for very many queries.

    Args:
        links: Its entries are never rivals.
        queries: The distinct rows to answer for; by default all.
        among: A mask of the nodes that may be rivals.
    """
    count = len(features)
    if features[:, GROWTH].max() < _FLOAT32_GROWTH:
        features = features.astype(np.float32, copy=False)
    among = np.ones(count, bool) if among is None else among
    queries = np.arange(count) if queries is None else queries
    answer_row = np.full(count, -1)
    answer_row[queries] = np.arange(len(queries))
    found = np.full((len(queries), k), -1, np.int32)
    scores = np.full((len(queries), k), np.finfo(features.dtype).max, features.dtype)
    state = _Search(features, links.indptr, links.indices, answer_row, found, scores)
    if len(queries) <= _MOST_EXACT:
        candidates = np.flatnonzero(among)
        blocks = pieces(len(queries), _QUERIES_AT_ONCE)
        run_all([partial(_scan, queries[some], candidates, state) for some in blocks])
        return found
    inner_first = np.argsort(features[:, GROWTH], kind="stable")
    seeds = random.integers(2**31, size=_TREES)
    trees = run_all([partial(_tree, features, inner_first, among, seed) for seed in seeds])
    for order, leaves, inherited in trees:
        scan = partial(_scan_leaves, order, among, state)
        blocks = pieces(len(leaves), _LEAVES_AT_ONCE)
        run_all([partial(scan, leaves[some], inherited) for some in blocks])
    return found


@kernel
def _tree(
    features: np.ndarray, inner_first: np.ndarray, among: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An order of the nodes, the leaves, and the inner nodes that they inherit.

    A leaf is a row of its stretch of the order, and then its stretch of the inherited nodes.
    """
    np.random.seed(seed)
    order = inner_first.copy()
    leaves = [(0, 0, 0, 0)]
    inherited = [0][:0]
    waiting = [(0, len(order), order[:0])]
    while waiting:
        begin, end, inner = waiting.pop()
        if end - begin <= _LEAF_SIZE:
            leaves.append((begin, end, len(inherited), len(inherited) + len(inner)))
            for node in inner:
                inherited.append(node)
            continue
        members = order[begin:end]
        innermost = members[: 4 * _INNERMOST]
        inner = np.concatenate((inner, innermost[among[innermost]][:_INNERMOST]))
        middle = begin + _split(features, members)
        waiting.append((begin, middle, inner))
        waiting.append((middle, end, inner))
    return order, np.array(leaves), np.array(inherited)


@kernel
def _split(features: np.ndarray, members: np.ndarray) -> int:
    """Put those nearer to one random member before those nearer to another, keeping their order."""
    first = features[members[np.random.randint(len(members))]]
    second = features[members[np.random.randint(len(members))]]
    later = np.empty_like(members)
    count = 0
    for place in range(len(members)):
        node = members[place]
        side = 0.0
        for axis in range(FIRST_AXIS, features.shape[1]):
            middle = (first[axis] + second[axis]) / 2
            side += (features[node, axis] - middle) * (first[axis] - second[axis])
        later[place - count] = members[count] = node
        count += side > 0
    members[count:] = later[: len(members) - count]
    return count if 0 < count < len(members) else len(members) // 2


@kernel
def _scan_leaves(
    order: np.ndarray, among: np.ndarray, search: _Search, leaves: np.ndarray, inherited: np.ndarray
) -> None:
    for leaf in leaves:
        members = order[leaf[0] : leaf[1]]
        candidates = np.concatenate((members[among[members]], inherited[leaf[2] : leaf[3]]))
        _scan(members[search.answer_row[members] >= 0], candidates, search)


@kernel
def _scan(queries: np.ndarray, candidates: np.ndarray, search: _Search) -> None:
    """Merge the candidates into each query's sorted list."""
    features = search.features
    columns = np.empty((features.shape[1], len(candidates)), features.dtype)
    for place in range(len(candidates)):
        for axis in range(features.shape[1]):
            columns[axis, place] = features[candidates[place], axis]
    values = np.empty(len(candidates), features.dtype)
    for node in queries:
        own = features[node]
        values[:] = 0
        for axis in range(FIRST_AXIS, len(own)):
            column, coordinate = columns[axis], own[axis]
            for place in range(len(values)):
                values[place] += (column[place] - coordinate) ** 2
        growth, shrinkage, reach = own[GROWTH], own[SHRINKAGE], own[REACH]
        for place in range(len(values)):
            radial = growth * columns[SHRINKAGE, place] + shrinkage * columns[GROWTH, place]
            values[place] = radial + reach * columns[REACH, place] * values[place]
        neighbours = search.heads[search.first[node] : search.first[node + 1]]
        found = search.found[search.answer_row[node]]
        scores = search.scores[search.answer_row[node]]
        worst = scores[-1]
        for place in range(len(values)):
            if values[place] < worst and _is_new(candidates[place], node, found, neighbours):
                insert(candidates[place], values[place], found, scores)
                worst = scores[-1]


@kernel(forceinline=True)
def _is_new(other: int, node: int, found: np.ndarray, neighbours: np.ndarray) -> bool:
    is_known = other == node
    for place in range(len(found)):
        is_known |= found[place] == other
    return not (is_known or contains(neighbours, other))


@kernel
def log_coshes(features: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """`log(1 + separation)` of each pair of rows."""
    result = np.empty(len(tails))
    for place in range(len(tails)):
        result[place] = np.log(cosh_between(features[tails[place]], features[heads[place]]))
    return result


@kernel(forceinline=True)
def insert(other: int, value: float, found: np.ndarray, scores: np.ndarray) -> None:
    """Into a list in rising order of score, whose last entry drops out."""
    place = len(found) - 1
    while place > 0 and scores[place - 1] > value:
        found[place] = found[place - 1]
        scores[place] = scores[place - 1]
        place -= 1
    found[place] = other
    scores[place] = value


@kernel(forceinline=True)
def contains(ordered: np.ndarray, value: int) -> bool:
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low < len(ordered) and ordered[low] == value
