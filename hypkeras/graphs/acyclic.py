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
    return (fans_in(arcs) or fans_in(arcs.T.tocsr())) and not find_cycle(arcs)


def fans_in(arcs: sp.csr_array) -> bool:
    outward, inward = np.diff(arcs.indptr), np.bincount(arcs.indices, minlength=arcs.shape[0])
    roots, leaves = ((outward == 0) & (inward > 0)).sum(), ((inward == 0) & (outward > 0)).sum()
    if leaves < 3 * roots:
        return False
    # Sorting the ends of each edge also gives a graph without cycles, but not one in which a
    # node's other ancestors are those of its nearest.
    tails = np.repeat(np.arange(len(outward)), outward)
    deepest = np.zeros(len(outward), int)
    np.maximum.at(deepest, tails, outward[arcs.indices])
    nested = (outward == 1) | (outward == deepest + 1)
    return bool(nested[outward > 0].mean() > 0.8)
