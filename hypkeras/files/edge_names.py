"""The names at the ends of each row's edge, and the rows that lack one."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.files.cells import MISSING, are
from hypkeras.files.column import as_names
from hypkeras.files.edge_ends import Ends
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.table import Table

_NO_PARENT = rf"{MISSING}|-1(\.0+)?"
_LONGEST_GAP = 4  # letters, as in NULL
# Among many words, some are bound to be `none` or `null`, so only these are doubted.
_WRITTEN_FOR_GAPS = "NA", "N/A", "NULL", "NaN", "\\N", "#N/A"


class Side(NamedTuple):
    """One end: which rows have it, and its `names` in those rows."""

    is_present: np.ndarray
    names: pd.Series


def read_sides(table: Table, ends: Ends, missing: str | None) -> tuple[Side, Side]:
    if ends.source.series is not None and ends.target.series is not None:
        return _typed_sides(ends.source.series, ends.target.series)
    sources, targets = (column.texts() for column in ends)
    gaps = ["", *(_find_gaps(ends, sources, targets) if missing is None else [missing])]
    has_source, has_target = (~_is_in(cells, gaps) for cells in (sources, targets))
    if not (has_source.all() and has_target.all()):
        if missing is None and not ends.is_hierarchy:
            _check_lone_names(table, sources, targets, has_source, has_target)
        sources, targets = sources.filter(has_source), targets.filter(has_target)
    names = as_names([sources, targets])
    return Side(has_source, names[: len(sources)]), Side(has_target, names[len(sources) :])


def numbered(names: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Integers are put in order, and other names keep their order of first appearance."""
    return pd.factorize(names, sort=names.dtype.kind in "iuf")


def _find_gaps(ends: Ends, sources: pa.Array, targets: pa.Array) -> list[str]:
    """`NA` stands for no parent, unless it is also a child's name."""
    distinct = targets.filter(pc.less_equal(pc.binary_length(targets), _LONGEST_GAP)).unique()
    unusual = distinct.filter(are(_NO_PARENT if ends.is_hierarchy else MISSING, distinct))
    gaps = [cell for cell in unusual.to_pylist() if cell and not _is_in(sources, [cell]).any()]
    if ends.is_hierarchy or ends.target.is_numeric:
        return gaps
    for cell in set(gaps) & set(_WRITTEN_FOR_GAPS):
        raise AmbiguousFileError(
            f"{cell!r} in column {ends.target.key!r} may be a name or a gap.",
            {"a gap": {"missing": cell}, "a name": {"missing": ""}},
        )
    return []


def _check_lone_names(
    table: Table,
    sources: pa.Array,
    targets: pa.Array,
    has_source: np.ndarray,
    has_target: np.ndarray,
) -> None:
    """A row with one end adds nothing if its node is known. Otherwise it may be broken."""
    is_whole = has_source & has_target
    known = pa.concat_arrays([sources.filter(is_whole), targets.filter(is_whole)]).unique()
    is_new = (has_source != has_target) & ~_is_in(sources, known) & ~_is_in(targets, known)
    if is_new.any():
        row = is_new.argmax()
        name, gap = sources[row].as_py(), targets[row].as_py()
        name, gap = (name, gap) if has_source[row] else (gap, name)
        raise AmbiguousFileError(
            f"{table.place(row)}: an edge needs both a source and a target. Mend the line, unless "
            f"{name!r} has no edges.",
            {"a node without edges": {"missing": gap}},
        )


def _is_in(cells: pa.Array, values: list[str] | pa.Array) -> np.ndarray:
    if len(values) == 1:
        return pc.equal(cells, values[0]).to_numpy(zero_copy_only=False)
    return pc.is_in(cells, pa.array(values, cells.type)).to_numpy(zero_copy_only=False)


def _typed_sides(sources: pd.Series, targets: pd.Series) -> tuple[Side, Side]:
    source, target = _typed_side(sources), _typed_side(targets)
    if source.names.dtype == target.names.dtype:
        return source, target
    # Joining them would turn integers into floats.
    source, target = (side._replace(names=side.names.astype(object)) for side in (source, target))
    return source, target


def _typed_side(series: pd.Series) -> Side:
    """A gap, or a column of weights beside them, turns integers into floats."""
    is_present = (series.notna() & series.ne("")).to_numpy(bool)
    names = series[is_present].infer_objects()
    is_whole = names.dtype.kind == "i" or (names.dtype.kind == "f" and (names % 1 == 0).all())
    return Side(is_present, names.astype(np.int64) if is_whole else names)
