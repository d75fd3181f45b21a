"""Whether arcs have a cycle, and whether they have the shape of a hierarchy."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

_LEAVES_PER_ROOT = 3
_SAMPLED_TAILS = 10_000
_LEAST_NESTED_SHARE = 0.8  # WordNet's nouns have over .9, and citations under .5


def find_cycle(adjacency: sp.csr_array) -> list[int]:
    """The rows of one cycle, or none."""
    count, component = connected_components(adjacency, connection="strong")
    if count == adjacency.shape[0]:
        return []
    largest = np.bincount(component).argmax()
    seen: dict[int, int] = {}
    row = int((component == largest).argmax())
    while row not in seen:
        seen[row] = len(seen)
        heads = adjacency.indices[adjacency.indptr[row] : adjacency.indptr[row + 1]]
        row = int(heads[(component[heads] == largest).argmax()])
    return [*list(seen)[seen[row] :], row]


def runs_to_roots(arcs: sp.sparray) -> bool:
    """Whether arcs lead, over two levels or more, from many leaves to few roots."""
    outward, inward = arcs.count_nonzero(axis=1), arcs.count_nonzero(axis=0)
    roots = np.count_nonzero((outward == 0) & (inward > 0))
    leaves = np.count_nonzero((inward == 0) & (outward > 0))
    has_one_parent_each = outward.max() == 1
    has_many_leaves = leaves > roots if has_one_parent_each else leaves >= _LEAVES_PER_ROOT * roots
    has_levels = ((outward > 0) & (inward > 0)).any()
    if not (has_many_leaves and has_levels):
        return False
    arcs = sp.csr_array(arcs)
    return _is_nested(arcs) and not find_cycle(arcs)


def _is_nested(arcs: sp.csr_array) -> bool:
    """Whether most nodes name one parent, or else a parent and all of its ancestors.

    Citations have no cycle either, nor has any list in which the ends of each edge are sorted.
    """
    outward = np.diff(arcs.indptr)
    tails = np.flatnonzero(outward)
    tails = tails[:: len(tails) // _SAMPLED_TAILS + 1]
    sample = arcs[tails]
    deepest = np.maximum.reduceat(outward[sample.indices], sample.indptr[:-1])
    is_nested = (outward[tails] == 1) | (outward[tails] == deepest + 1)
    return bool(is_nested.mean() > _LEAST_NESTED_SHARE)
