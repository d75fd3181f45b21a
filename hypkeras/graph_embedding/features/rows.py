"""From what the user gave as `features` to a row of numbers for each node."""

import itertools
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.checks import check_finite
from hypkeras.basics.names import NodeIndex, are_integers, listed
from hypkeras.basics.skipped import SkippedRowsWarning
from hypkeras.files.new_rows import conformed, is_table
from hypkeras.files.recipe import Recipe
from hypkeras.files.vector_table import Vectors
from hypkeras.graphs.graph import Graph

_SAMPLED_EDGES = 5000
# By this many standard errors another order must fit the edges better, before it is suspected.
_CONVINCING = 6.0


def as_features(source: Any, recipe: Recipe | None = None) -> Vectors:
    """Tables are read by the `recipe` of the first, and are otherwise left in their own units."""
    if isinstance(source, pd.Series):
        source = source.to_frame().T.infer_objects()
    elif not (is_table(source) or sp.issparse(source)):
        source = np.atleast_2d(source)
    features = conformed(source, recipe)
    values = sp.csr_array(features.data) if sp.issparse(features.data) else features.data
    if values.ndim != 2 or values.dtype.kind not in "biuf" or not values.shape[1]:
        raise ValueError(
            "`features` must be numbers `(rows, columns)`. Received shape "
            f"{values.shape} of {values.dtype}."
        )
    check_finite(values)
    if features.report.get("filled") and features is not source:
        warnings.warn(f"Features: {features.describe()}.", SkippedRowsWarning, stacklevel=2)
    return replace(features, data=values)


def for_nodes(source: Any, given: Graph, kept: Graph, recipe: Recipe | None = None) -> Vectors:
    """In the order of the `kept` nodes. Rows without names follow the graph as it was `given`."""
    features = as_features(source, recipe)
    if features.names is None and isinstance(source, pd.DataFrame):
        is_numbered = are_integers(given.nodes)
        features.names = source.index.tolist() if is_numbered else None
    if features.names is None:
        _check_count(features.data.shape[0], given.nodes)
        rows = NodeIndex(given.nodes).rows(kept.nodes)
    else:
        rows = _rows_by_name(features.names, given, kept)
    is_unchanged = np.array_equal(rows, np.arange(features.data.shape[0]))
    return features if is_unchanged else replace(features, data=features.data[rows])


def _check_count(count: int, nodes: Sequence[Any]) -> None:
    if count == len(nodes):
        return
    if count < len(nodes):
        detail = f"so {listed(nodes[count:])} would have none"
    elif all(type(name) is int and 0 <= name < count for name in nodes):
        detail = f"and no edge has the nodes {listed(np.setdiff1d(range(count), nodes).tolist())}"
    else:
        detail = f"so the rows {listed(range(len(nodes), count))} would be left over"
    raise ValueError(
        f"`features` has {count:,} rows for {len(nodes):,} nodes, {detail}. Give one row for each "
        "of `as_graph(graph).nodes`, in that order, or a table that names its rows."
    )


def _rows_by_name(names: Sequence[Any], given: Graph, kept: Graph) -> np.ndarray:
    texts = pd.Index(map(str, names), dtype=object)
    if texts.has_duplicates:
        repeated = texts[texts.duplicated()].unique()
        raise ValueError(f"`features` has more than one row for {listed(repeated)}.")
    rows = NodeIndex(names).find(kept.nodes)
    missing = [kept.nodes[at] for at in np.flatnonzero(rows < 0)]
    extra = list(itertools.compress(names, NodeIndex(given.nodes).find(names) < 0))
    faults = [f"has no row for the nodes {listed(missing)}"] if missing else []
    faults += [f"has rows for {listed(extra)}, which are not nodes"] if extra else []
    if faults:
        hint = " New items go to `transform` or `suggest_parents` afterwards." * bool(extra)
        raise ValueError(f"`features` {', and '.join(faults)}.{hint}")
    return rows


def check_order(projected: np.ndarray, graph: Graph) -> None:
    """Refuse unnamed rows that fit the edges far better if they follow the names' sorted order."""
    is_numbered = are_integers(graph.nodes)
    names = pd.Index(graph.nodes if is_numbered else map(str, graph.nodes))
    if names.is_monotonic_increasing:
        return
    rank = names.argsort().argsort()
    ends = np.array(graph.adjacency.nonzero())[:, :: graph.adjacency.nnz // _SAMPLED_EDGES + 1]
    as_sorted, as_given = (projected[rows].prod(axis=0).sum(axis=1) for rows in (rank[ends], ends))
    gain = as_sorted - as_given
    if gain.mean() > _CONVINCING * gain.std() / np.sqrt(len(gain)):
        misplaced = [graph.nodes[row] for row in np.flatnonzero(rank != np.arange(len(rank)))]
        raise ValueError(
            "The rows of `features` seem to be sorted by name, but the graph has its nodes in "
            f"another order, so {listed(misplaced)} would get the wrong rows. Put them in the "
            "order of `as_graph(graph).nodes`, or give a table that names its rows."
        )
