"""A clean graph, and the record of what was cleaned."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from hypkeras.basics.names import Name, as_names, listed
from hypkeras.basics.skipped import describe_skipped

MOST_NODES = 100_000_000
MOST_EDGES = 1_000_000_000  # both directions of each must fit 32-bit offsets

_CLEANED = {
    "self_loops": "dropped {} self-loop{}",
    "zero_weights": "dropped {} edge{} of weight 0",
    "repeats": "merged {} repeated edge{}",
    "derived_edges": "derived {} edge{} by closure",
    "dropped_nodes": "dropped {} node{} outside the largest component",
    "isolated_nodes": "kept {} isolated node{}",
}


@dataclass(eq=False, repr=False)
class Graph:
    """Named nodes and the weighted arcs between them. Make one with `as_graph` or `read_graph`.

    Attributes:
        nodes: The name of each row.
        adjacency: `(nodes, nodes)` positive weights with an empty diagonal; symmetric unless
            `directed`. Each row's columns are kept in order.
        directed: Whether arcs run only from row to column.
        attributes: For each node attribute in the source, its value by node name.
        report: What was read and what was cleaned.
        listed: The edges in the direction in which they were listed, if the source did not say
            whether that means anything. It may turn out to be a hierarchy's.

    Example:

    ```python
    graph = hk.as_graph([("ann", "bob"), ("bob", "cat"), ("dan", "eve")])
    print(graph.largest_component().describe())
    ```
    """

    nodes: list[Name]
    adjacency: sp.csr_array
    directed: bool = False
    attributes: dict[str, dict[Name, Any]] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    listed: sp.csr_array | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.adjacency, sp.csr_array):
            self.adjacency = sp.csr_array(self.adjacency)
        if self.adjacency.shape != (len(self.nodes),) * 2:
            raise ValueError(
                f"`adjacency` needs a row and a column for each of the {len(self.nodes):,} nodes. "
                f"Received shape {self.adjacency.shape}."
            )
        # Walks and batches look an edge up by bisection, and would miss it in an unsorted row.
        if not self.adjacency.has_canonical_format:
            self.adjacency = self.adjacency.copy()
            self.adjacency.sum_duplicates()

    @classmethod
    def from_rows(
        cls,
        nodes: Iterable[Hashable],
        tails: np.ndarray,
        heads: np.ndarray,
        weights: np.ndarray | None = None,
        directed: bool | None = False,
    ) -> Graph:
        """Clean the edges from `tails` to `heads`, which are rows of `nodes`, with any `weights`.

        Self-loops and edges of weight 0 go. Repeats count once without weights and add up with
        them. Unless `directed`, an edge that is listed both ways with one weight is one edge.
        With `None` the graph is undirected too, but remembers how it was `listed`.
        """
        names = as_names(nodes)
        check_size(len(names), len(tails))
        keep = tails != heads
        report = {"self_loops": int((~keep).sum())}
        if weights is not None:
            weights = _checked_weights(weights, names, tails, heads)
            report["zero_weights"] = int((keep & (weights == 0)).sum())
            keep &= weights > 0
        if not keep.any():
            raise ValueError("The graph is empty: it needs an edge between two different nodes.")
        values = np.ones(keep.sum(), np.float32) if weights is None else weights[keep]
        ends = tails[keep].astype(np.int32), heads[keep].astype(np.int32)
        adjacency = sp.csr_array((values, ends), shape=(len(names),) * 2)
        if weights is None:
            adjacency.data[:] = 1
        graph = cls(
            names,
            adjacency if directed else _without_direction(adjacency),
            directed=bool(directed),
            report=report,
            listed=adjacency if directed is None else None,
        )
        report["repeats"] = len(values) - graph.edge_count
        report["isolated_nodes"] = int((graph.degree == 0).sum())
        return graph

    @property
    def edge_count(self) -> int:
        return self.adjacency.nnz // (1 if self.directed else 2)

    @property
    def weighted(self) -> bool:
        return bool((self.adjacency.data != 1).any())

    @property
    def degree(self) -> np.ndarray:
        """How many edges meet each node, in or out."""
        outward = np.diff(self.adjacency.indptr)
        if not self.directed:
            return outward
        return outward + np.bincount(self.adjacency.indices, minlength=len(outward))

    def links(self) -> sp.csr_array:
        """The adjacency without direction, in float32, scaled so that weights average 1."""
        links = self.adjacency + self.adjacency.T if self.directed else self.adjacency
        weights = np.maximum(links.data / links.data.mean(), 1e-12).astype(np.float32, copy=False)
        return sp.csr_array((weights, links.indices, links.indptr), shape=links.shape)

    def undirected(self) -> Graph:
        if not self.directed:
            return self
        return replace(self, adjacency=_without_direction(self.adjacency), directed=False)

    def as_listed(self) -> Graph:
        """The directed graph whose arcs run as they were `listed`, or else both ways."""
        if self.listed is None:
            return replace(self, directed=True)
        arcs = sp.csr_array(self.listed.multiply(self.adjacency != 0))  # some may have been removed
        repeats = self.report.get("repeats", 0) + self.edge_count - arcs.nnz
        report = {**self.report, "repeats": repeats}
        return replace(self, adjacency=arcs, directed=True, report=report, listed=None)

    def subgraph(self, rows: np.ndarray) -> Graph:
        """The graph among the nodes in `rows`: row numbers in any order, or a mask."""
        rows = np.arange(len(self.nodes))[np.asarray(rows)]
        if len(np.unique(rows)) < len(rows):
            raise ValueError("`rows` must not name a node twice.")
        nodes = [self.nodes[row] for row in rows]
        attributes = {
            key: {name: values[name] for name in nodes if name in values}
            for key, values in self.attributes.items()
        }
        graph = Graph(nodes, self.adjacency[rows][:, rows], self.directed, attributes)
        graph.report = {**self.report, "isolated_nodes": int((graph.degree == 0).sum())}
        graph.listed = None if self.listed is None else self.listed[rows][:, rows]
        return graph

    def largest_component(self) -> Graph:
        """The largest part that hangs together, whatever the direction of its arcs."""
        component = connected_components(self.adjacency, directed=False)[1]
        graph = self.subgraph(np.flatnonzero(component == np.bincount(component).argmax()))
        graph.report["dropped_nodes"] = len(self.nodes) - len(graph.nodes)
        return graph

    def describe(self) -> str:
        """One line on the graph's size and on what was cleaned."""
        kind = ("weighted " if self.weighted else "") + ("" if self.directed else "un")
        parts = [f"{len(self.nodes):,} nodes and {self.edge_count:,} {kind}directed edges"]
        parts += [
            text.format(f"{count:,}", "s" * (count > 1))
            for key, text in _CLEANED.items()
            if (count := self.report.get(key))
        ]
        if sides := self.report.get("sides"):
            parts.insert(1, f"two sides, of {sides[0]:,} and {sides[1]:,}")
        if ignored := self.report.get("ignored"):
            parts.append(f"ignored the columns {listed(ignored)}")
        if alike := self.report.get("lookalikes"):
            parts.append(f"kept apart names that look alike, such as {listed(alike)}")
        if skipped := self.report.get("skipped"):
            parts.append(describe_skipped(skipped))
        return "; ".join(parts)

    def __repr__(self) -> str:
        return f"<Graph: {self.describe()}>"


def check_size(nodes: int, edges: int) -> None:
    if nodes > MOST_NODES or edges > MOST_EDGES:
        raise ValueError(
            f"A graph may have up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges. "
            f"This one has {nodes:,} and {edges:,}."
        )


def _without_direction(adjacency: sp.csr_array) -> sp.csr_array:
    """Opposite arcs of one weight are one edge listed twice; otherwise their weights add up."""
    reverse = adjacency.T.tocsr()
    if (adjacency.data == 1).all():
        return adjacency.maximum(reverse)
    return reverse + adjacency.multiply(adjacency != reverse)


def _checked_weights(
    weights: np.ndarray, names: list[Name], tails: np.ndarray, heads: np.ndarray
) -> np.ndarray:
    weights = np.asarray(weights, dtype=float)
    valid = np.isfinite(weights) & (weights >= 0)
    if not valid.all():
        edge = valid.argmin()
        raise ValueError(
            "Edge weights must be finite and not negative. The edge from "
            f"{names[tails[edge]]!r} to {names[heads[edge]]!r} has weight {weights[edge]}."
        )
    return weights
