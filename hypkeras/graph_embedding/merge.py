from __future__ import annotations

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.names import NodeIndex
from hypkeras.graphs.graph import Graph


def merged(old: Graph, new: Graph) -> Graph:
    """Both graphs as one, the old nodes first. An edge in both keeps the larger weight."""
    rows = NodeIndex(old.nodes).find(new.nodes)
    fresh = np.flatnonzero(rows < 0)
    rows[fresh] = len(old.nodes) + np.arange(len(fresh))
    # A file of digits gives integers, but they should match the type of the names they join.
    are_texts = all(type(name) is str for name in old.nodes)
    nodes = old.nodes + [str(new.nodes[row]) if are_texts else new.nodes[row] for row in fresh]
    before = old.adjacency.copy()
    before.resize((len(nodes), len(nodes)))
    entries = new.adjacency.tocoo()
    ends = rows[entries.row].astype(np.int32), rows[entries.col].astype(np.int32)
    adjacency = before.maximum(sp.csr_array((entries.data, ends), before.shape))
    return Graph(nodes, adjacency, old.directed, old.attributes, {**old.report})
