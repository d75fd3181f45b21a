from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.names import NodeIndex
from hypkeras.graphs.graph import Graph


def merged(old: Graph, new: Graph) -> Graph:
    """Both graphs as one, the old nodes first. An edge in both keeps the larger weight."""
    if "path" in old.attributes and "path" in new.attributes:
        new = _named_alike(new, old)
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
    attributes = {key: dict(values) for key, values in old.attributes.items()}
    for key, values in new.attributes.items():
        known = (row for row in fresh if new.nodes[row] in values)
        attributes.setdefault(key, {}).update(
            (nodes[rows[row]], values[new.nodes[row]]) for row in known
        )
    return Graph(nodes, adjacency, old.directed, attributes, {**old.report})


def _named_alike(new: Graph, old: Graph) -> Graph:
    """Between two lists of paths, a node is its whole path, and a last step may be taken."""
    by_path = {path: name for name, path in old.attributes["path"].items()}
    taken = set(old.nodes)
    names = {
        name: by_path.get(path, path if name in taken else name)
        for name, path in new.attributes["path"].items()
    }
    attributes = {
        key: {names[name]: value for name, value in values.items()}
        for key, values in new.attributes.items()
    }
    return replace(new, nodes=[names[name] for name in new.nodes], attributes=attributes)
