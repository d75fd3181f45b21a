"""Which columns of a table are measures, and which are ids, labels or else to colour by."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hypkeras.basics.checks import check_finite
from hypkeras.basics.names import listed
from hypkeras.basics.skipped import describe_skipped
from hypkeras.files import titles
from hypkeras.files.column import Column, as_names
from hypkeras.files.recipe import Recipe, is_list
from hypkeras.files.table import Table

_FEWEST_COUNTED = 8  # rows, from which a column that counts them is taken for no measure
_FEWEST_SUMMED = 3
_LEAST_DISTINCT_SHARE = 0.9  # two films may have one title
_MOST_COLOURS = 20


@dataclass(eq=False)
class Vectors:
    """Rows that are ready to map, and what is known about them.

    Attributes:
        data: `(rows, columns)`, with gaps filled and, where units differ, scaled.
        names, labels: One for each row, if there are any.
        attributes: The table's other columns.
        recipe: What was done to it, to do to a new table alike.
        report: What was read, skipped and changed.
        kept: Which of the table's rows these are, if some were left out.
        genes: The AnnData object that they came from, if they did.
    """

    data: Any
    names: list[Any] | None = None
    labels: Any = None
    attributes: pd.DataFrame | None = None
    recipe: Recipe | None = None
    report: dict[str, Any] = field(default_factory=dict)
    kept: np.ndarray | None = None
    genes: Any = None

    @property
    def is_kept(self) -> np.ndarray:
        """`kept`, also where no row was left out."""
        return np.ones(self.data.shape[0], bool) if self.kept is None else self.kept

    def describe(self) -> str:
        report = self.report
        parts = [f"{self.data.shape[0]:,} rows of {self.data.shape[1]:,} numbers"]
        uses = {"vectors": "vectors from", "id": "ids from", "label": "labels from"}
        parts += [f"{text} {report[key]!r}" for key, text in uses.items() if report.get(key)]
        if report.get("ignored"):
            parts.append(f"not mapped: {listed(report['ignored'])}")
        if report.get("skipped"):
            parts.append(describe_skipped(report["skipped"]))
        if count := report.get("filled"):
            parts.append(f"filled {count:,} gap{'s' * (count > 1)} with a typical value")
        if report.get("scaled"):
            parts.append("scaled each column to mean 0 and spread 1")
        return "; ".join(parts)

    def __repr__(self) -> str:
        return f"<Vectors: {self.describe()}>"


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What `read_vectors` was told about the columns. `like` is an earlier table's recipe."""

    id: str | None = None
    label: str | None = None
    ignore: Sequence[str] = ()
    include: Sequence[str] = ()
    scale: bool | None = None
    like: Recipe | None = None


def from_table(table: Table, choice: Choice) -> Vectors:
    if not table.count:
        raise ValueError("It has a header and no rows.")
    _check_shape(table)
    id_column, label_column = (one and table.choose(one) for one in (choice.id, choice.label))
    barred = {id_column, label_column, *map(table.choose, choice.ignore)}
    free = [column for column in table.columns if column not in barred]
    recipe = _in_place_of(choice.like, table, free) if choice.like else _recipe(table, free, choice)
    used = {*recipe.numbers, *recipe.lists}
    others = [one for one in table.columns if one.key not in used and len(one.sample)]
    id_column = id_column or _find_id([one for one in others if one in free])
    rest = [column for column in others if column is not id_column]
    label_column = label_column or _find_label([column for column in rest if column in free])

    values = recipe.gather(table)
    is_kept = _rows_with_measures(table, values)
    vectors = prepared(values if is_kept.all() else values[is_kept], choice.like or recipe, choice)
    if id_column:
        names = as_names([id_column.texts()]) if id_column.series is None else id_column.series
        vectors.names = names[is_kept].tolist()
    if not is_kept.all():
        vectors.kept = is_kept
        vectors.names = vectors.names or np.flatnonzero(is_kept).tolist()
    if label_column:
        vectors.labels = label_column.values()[is_kept].reset_index(drop=True)
    ignored = set(map(table.choose, choice.ignore))
    shown = [one for one in rest if not (one in ignored or is_list(one) or one.is_index)]
    if shown:
        frame = pd.DataFrame({str(column.key): column.values() for column in shown})
        vectors.attributes = frame[is_kept].reset_index(drop=True)
    mapped = {key for key, _ in recipe.categories}
    vectors.report |= {
        "vectors": ", ".join(map(str, recipe.lists)),
        "id": id_column and (id_column.title or f"column {id_column.key}"),
        "label": label_column and label_column.key,
        "ignored": [one.key for one in rest if one is not label_column and one.key not in mapped],
        "skipped": dict(table.skipped),
    }
    return vectors


def prepared(values: np.ndarray, recipe: Recipe, choice: Choice) -> Vectors:
    if choice.like is None:
        recipe.learn(values, choice.scale)
    data = recipe.apply(values)
    check_finite(data)
    filled = int(np.isnan(values).sum()) if values.dtype.kind == "f" else 0
    return Vectors(data, recipe=recipe, report={"filled": filled, "scaled": recipe.is_scaled})


def _check_shape(table: Table) -> None:
    """A row that is short of cells has lost some, and its others may have slid along."""
    table.check_widths()
    keys = pd.Index([column.key for column in table.columns])
    for place in np.flatnonzero(keys.duplicated()):
        table.columns[place].title = f"{keys[place]} ({place + 1})"
    if table.layout is not None and table.delimiter == " ":
        widths = table.layout.body.widths
        usual = np.bincount(widths).argmax()
        if (is_odd := widths != usual).any():
            raise table.error(
                is_odd.argmax(),
                f"it has {widths[is_odd.argmax()]} cells where others have {usual}. Write NA for "
                "a gap, and quote names with spaces.",
            )


def _recipe(table: Table, free: list[Column], choice: Choice) -> Recipe:
    included = list(map(table.choose, choice.include))
    lists = [column for column in free if is_list(column)]
    if len(lists) > 1 and not set(lists) & set(included):
        raise ValueError(
            f"More than one column holds vectors: {listed([one.key for one in lists])}. Choose "
            "with --include (`include=` in Python)."
        )
    lists = [column for column in lists if column in included] or lists
    numeric = [one for one in free if one not in lists and len(one.sample) and one.is_numeric]
    measures = [] if lists else [one for one in numeric if not _is_id(one) and not _is_label(one)]
    measures = [one for one in measures if not _is_time(one)] or measures
    if len(measures) > 1 and table.count >= _FEWEST_COUNTED and measures[0] is table.columns[0]:
        measures = measures[int(measures[0].counts_rows) :]
    chosen = {*measures, *included}
    recipe = Recipe(
        numbers=[column.key for column in numeric if column in chosen],
        lists=[column.key for column in lists],
    )
    for column in (one for one in included if one not in numeric and one not in lists):
        recipe.add_category(column)
    if not (recipe.numbers or recipe.lists or recipe.categories):
        raise ValueError(
            f"None of its columns, {listed([one.key for one in table.columns])}, holds numbers to "
            "map. To map categories, name each with --include (`include=` in Python)."
        )
    return recipe


def _in_place_of(recipe: Recipe, table: Table, free: list[Column]) -> Recipe:
    """Where either table has no titles, its columns of numbers are taken in order."""
    had_titles = recipe.keys and all(isinstance(key, str) for key in recipe.numbers)
    if had_titles and table.is_titled:
        return recipe
    return _recipe(table, free, Choice())


def _rows_with_measures(table: Table, values: np.ndarray) -> np.ndarray:
    is_kept = ~np.isnan(values).all(axis=1)
    if not is_kept.any():
        raise ValueError("Every cell of its measures is empty.")
    if empty := int((~is_kept).sum()):
        table.skipped["empty"] += empty
    sums = np.nansum(values[:-1], axis=0)
    if table.layout is not None and len(values) > _FEWEST_SUMMED and np.count_nonzero(sums) > 1:
        is_total = np.allclose(values[-1], sums, rtol=1e-4, atol=0)
        if is_total and (abs(sums) > np.nanmax(abs(values[:-1]), axis=0)).any():
            is_kept[-1] = False
            table.skipped["total"] += 1
    return is_kept


def _is_id(column: Column) -> bool:
    if column.title is None or (column.title == "" and column.place > 0):
        return False
    return titles.is_id(column.title) and (column.is_integer or not column.is_numeric)


def _is_label(column: Column) -> bool:
    return titles.is_label(column.title or "")


def _is_time(column: Column) -> bool:
    return titles.is_time(column.title or "") and column.is_integer


def _find_id(others: list[Column]) -> Column | None:
    """A titled id before a first column of distinct names, and either before row numbers."""
    first_place = int(bool(others) and others[0].is_index)

    def may_name_rows(column: Column) -> bool:
        if _is_id(column):  # one that repeats may be another table's, unless it comes first
            return column.is_unique or column.place == 0 or not titles.stem(column.title or "")
        is_other = column.is_time or _is_label(column) or is_list(column)
        is_distinct = len(column.distinct) >= _LEAST_DISTINCT_SHARE * len(column.compared)
        is_name = column.counts_rows or not column.is_numeric
        return column.place <= first_place and is_name and not is_other and is_distinct

    def demerit(column: Column) -> tuple:
        return not column.is_unique, column.is_index, not _is_id(column), column.is_numeric

    return min(filter(may_name_rows, others), key=demerit, default=None)


def _find_label(others: list[Column]) -> Column | None:
    titled = [column for column in others if _is_label(column)]
    repeated = [one for one in others if 1 < len(one.distinct) <= len(one.compared) / 2]
    repeated = [one for one in repeated if not (_is_time(one) or one.is_time)]
    repeated.sort(key=lambda one: (len(one.distinct) > _MOST_COLOURS, one.is_numeric))
    return next(iter(titled + repeated), None)
