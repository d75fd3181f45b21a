"""Classes or values attached to nodes or rows, for pictures and for evaluation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.names import NodeIndex

# More different integers than this are amounts, such as ages, unless they number the classes.
_MOST_CODED_CLASSES = 64


@dataclass(frozen=True, eq=False)
class Labels:
    """`members[row, column]` is true where a row has the label `classes[column]`.

    A row may have several labels, or none. `unknown` counts the names that were given a label,
    but have no row. `are_amounts` says so where the values alone might not.
    """

    classes: np.ndarray
    members: sp.csr_array
    unknown: int = 0
    are_amounts: bool = False

    @classmethod
    def from_pairs(cls, rows: np.ndarray, values: Any, count: int) -> Labels:
        values = pd.Series(values).infer_objects()
        present = (values.notna() & (values != "")).to_numpy(bool)
        if not present.any():
            raise ValueError("There are no labels: every one is missing.")
        values = values[present]
        if values.dtype.kind == "f" and ((values % 1 == 0) & (values.abs() < 2**53)).all():
            values = values.astype(int)
        numeric = values.dtype.kind in "iuf"
        columns, classes = pd.factorize(values if numeric else values.astype(str), sort=True)
        ones = np.ones(len(columns), bool)
        members = sp.csr_array((ones, (rows[present], columns)), shape=(count, len(classes)))
        return cls(np.array(classes.tolist()), members)

    @property
    def continuous(self) -> bool:
        """Whether these are amounts: fractions, or many integers that do not number classes."""
        if self.fractional or self.are_amounts:
            return True
        if self.classes.dtype.kind == "U" or self._overlap:
            return False
        count = len(self.classes)
        numbered = self.classes[0] in (0, 1) and np.ptp(self.classes) == count - 1
        shared = self.members.nnz >= 2 * count
        return count > _MOST_CODED_CLASSES and not (numbered and shared)

    @property
    def fractional(self) -> bool:
        """Whether these are numbers that no one would take for classes."""
        return self.classes.dtype.kind == "f" and not self._overlap

    @property
    def _overlap(self) -> bool:
        return bool(np.diff(self.members.indptr).max() > 1)

    @property
    def first(self) -> np.ndarray:
        """The column of each row's first label, or -1."""
        starts = self.members.indptr
        return np.where(np.diff(starts) > 0, np.append(self.members.indices, 0)[starts[:-1]], -1)

    def texts(self) -> np.ndarray:
        """Each row's labels as one string."""
        names = np.append(self.classes.astype(str), "").astype(object)
        texts, starts = names[self.first], self.members.indptr
        for row in np.flatnonzero(np.diff(starts) > 1):
            texts[row] = "; ".join(names[self.members.indices[starts[row] : starts[row + 1]]])
        return texts

    def describe(self) -> str:
        kind = "values" if self.continuous else f"{len(self.classes):,} classes"
        text = f"{kind} for {(self.first >= 0).sum():,} of {len(self.first):,} points"
        return text + f"; skipped the labels of {self.unknown:,} unknown names" * bool(self.unknown)

    def in_use(self) -> Labels:
        """Without the classes that no row has."""
        used = np.flatnonzero(self.members.count_nonzero(axis=0))
        return (
            replace(self, classes=self.classes[used], members=self.members[:, used])
            if len(used)
            else self
        )

    def take(self, rows: np.ndarray) -> Labels:
        """The labels of `rows`; -1 stands for a row that has none."""
        blank = sp.csr_array((1, len(self.classes)), dtype=bool)
        return replace(self, members=sp.vstack([self.members, blank], format="csr")[rows])


def labels_by_name(names: Iterable[Any], values: Any, index: NodeIndex) -> Labels:
    """Match `values` to nodes by name. A name may repeat, and unknown names are counted."""
    names = list(names)
    rows = index.find(names)
    if (rows < 0).all():
        raise ValueError(
            f"No label belongs to a node: the labels are for names such as {names[:3]}, "
            f"and the nodes have names such as {index.names[:3]}."
        )
    labels = Labels.from_pairs(rows[rows >= 0], pd.Series(values)[rows >= 0], len(index.names))
    return replace(labels, unknown=len({names[at] for at in np.flatnonzero(rows < 0)}))


def as_labels(labels: Any, count: int, index: NodeIndex | None = None) -> Labels:
    """From one label (or a list of them) per row, an indicator matrix, or a mapping by name."""
    if not isinstance(labels, Labels):
        if index is not None and _is_by_name(labels, index):
            series = pd.Series(labels).explode()
            return labels_by_name(series.index, series.to_numpy(), index)
        if sp.issparse(labels) or getattr(labels, "ndim", 1) == 2:
            if labels.shape[1] == 1:
                return as_labels(np.asarray(labels)[:, 0], count)
            labels = _from_indicators(labels)
        else:
            series = pd.Series(labels).reset_index(drop=True).explode()
            labels = Labels.from_pairs(series.index.to_numpy(), series.to_numpy(), len(labels))
    if labels.members.shape[0] != count:
        raise ValueError(f"There are {labels.members.shape[0]:,} labels for {count:,} rows.")
    return labels


def as_amounts(values: np.ndarray) -> Labels:
    return replace(Labels.from_pairs(np.arange(len(values)), values, len(values)), are_amounts=True)


def columns_as_labels(columns: Mapping[Any, Any] | pd.DataFrame) -> dict[str, Labels]:
    """Those that have any value. Lists are several labels, and other objects are left out."""
    found = {}
    for title, values in columns.items():
        series = pd.Series(values).reset_index(drop=True)
        is_nested = series.dtype == object and any(isinstance(one, Mapping) for one in series[:100])
        cells = series.astype(object).explode()
        if not is_nested and (cells.notna() & (cells != "")).any():
            found[str(title)] = Labels.from_pairs(
                cells.index.to_numpy(), cells.to_numpy(), len(series)
            )
    return found


def _is_by_name(labels: Any, index: NodeIndex) -> bool:
    """A Series that merely numbers one label for each node is in their order."""
    if not isinstance(labels, pd.Series):
        return isinstance(labels, Mapping)
    is_numbered = labels.index.equals(pd.RangeIndex(len(index.names)))
    return not is_numbered or bool((index.find(labels.index) >= 0).all())


def _from_indicators(matrix: Any) -> Labels:
    classes = matrix.columns if isinstance(matrix, pd.DataFrame) else range(matrix.shape[1])
    values = sp.csr_array(matrix if sp.issparse(matrix) else np.asarray(matrix, float))
    if not np.isin(values.data, (0, 1)).all():
        raise ValueError("Labels with a column for each class must be 0 or 1. Give one column.")
    return Labels(np.array(list(classes)), values != 0)
