"""Whether arcs have a cycle, and whether they have the shape of a hierarchy."""

from __future__ import annotations

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components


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


def looks_like_hierarchy(arcs: sp.csr_array) -> bool:
    """Whether arcs, as they were listed, lead from many leaves to few roots or the other way."""
    return (fans_in(arcs) or fans_in(arcs.T)) and not find_cycle(arcs)


def fans_in(arcs: sp.sparray) -> bool:
    outward, inward = arcs.count_nonzero(axis=1), arcs.count_nonzero(axis=0)
    roots, leaves = ((outward == 0) & (inward > 0)).sum(), ((inward == 0) & (outward > 0)).sum()
    if leaves < 3 * roots:
        return False
    # Sorting the ends of each edge also gives a graph without cycles, but not one in which a
    # node's other ancestors are those of its nearest.
    tails = np.flatnonzero(outward)
    tails = tails[:: len(tails) // 10_000 + 1]
    sample = sp.csr_array(arcs)[tails]
    deepest = np.maximum.reduceat(outward[sample.indices], sample.indptr[:-1])
    return bool(((outward[tails] == 1) | (outward[tails] == deepest + 1)).mean() > 0.8)
