"""How a table becomes vectors, kept so that a new table goes through it alike."""

import math
import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.basics.names import listed
from hypkeras.files.cells import MISSING, are, to_numbers
from hypkeras.files.column import Column
from hypkeras.files.table import Table
from hypkeras.files.units import have_one_unit

_MOST_CATEGORIES = 200
_LIST = r"(?s)\s*(array\(|tensor\()?[\[(]\s*[-+.\d].*[,\s].*[\])]\s*"


@dataclass(eq=False)
class Recipe:
    """The vectors are the `numbers`, then the `lists`, then a column for each of the `categories`.

    Attributes:
        numbers, lists: The titles of such columns, or their numbers from 1.
        categories: For each such column, its title and its values.
        fill: What stands in for a gap, in each column of the vectors.
        centre, scale: Each then becomes `(value - centre) / scale`. Without them it stays.
    """

    numbers: list[str | int] = field(default_factory=list)
    lists: list[str | int] = field(default_factory=list)
    categories: list[list] = field(default_factory=list)
    fill: list[float] = field(default_factory=list)
    centre: list[float] | None = None
    scale: list[float] | None = None

    @property
    def keys(self) -> list[str | int]:
        return [*self.numbers, *self.lists, *(key for key, _ in self.categories)]

    def add_category(self, column: Column) -> None:
        values = sorted(set(_category_texts(column)) - {""})
        if len(values) > _MOST_CATEGORIES:
            raise ValueError(
                f"Column {column.key!r} has {len(values):,} different values. A category may have "
                f"up to {_MOST_CATEGORIES}."
            )
        self.categories.append([column.key, values])

    def gather(self, table: Table) -> np.ndarray:
        """The table's values as they stand, with NaN for gaps."""
        by_key = {column.key: column for column in reversed(table.columns)}
        if lacking := [key for key in self.keys if key not in by_key]:
            raise ValueError(f"It lacks the columns {listed(lacking)}, which the first table had.")
        parts = [table.numbers([by_key[key] for key in self.numbers])] if self.numbers else []
        parts += [_stacked(table, by_key[key]) for key in self.lists]
        for key, values in self.categories:
            texts = _category_texts(by_key[key])
            is_value = texts[:, None] == np.array(values, object)
            parts.append(np.where(texts[:, None] == "", np.nan, is_value))
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    def learn(self, values: np.ndarray, scale: bool | None) -> None:
        """Find what fills gaps, and how to scale, from the `gather`ed rows of the first table."""
        count = values.shape[1]
        plain = count - sum(len(categories) for _, categories in self.categories)
        fill = np.nanmean(values, axis=0, dtype=float)
        has_gap = np.isnan(values[:, :plain]).any(axis=0)
        fill[:plain][has_gap] = np.nanmedian(values[:, :plain][:, has_gap], axis=0)
        self.fill = fill.tolist()
        measures = self.apply(values)[:, :plain]
        if scale is None:
            titles = [str(key) for key in self.numbers]
            scale = not (self.lists and not self.numbers) and not have_one_unit(measures, titles)
        if not (scale or self.categories):
            return
        spread = measures.std(axis=0, dtype=float)
        spread[spread == 0] = 1
        # Two categories then lie as far apart as two rows typically do in one measure.
        unit = 1.0 if scale or not plain else math.sqrt(np.mean(spread**2))
        centre = measures.mean(axis=0, dtype=float) if scale else np.zeros(plain)
        self.centre = [*centre.tolist(), *[0.0] * (count - plain)]
        self.scale = [
            *(spread if scale else np.ones(plain)).tolist(),
            *[1 / unit] * (count - plain),
        ]

    @property
    def is_scaled(self) -> bool:
        return any(self.centre or [])

    def apply(self, values: np.ndarray) -> np.ndarray:
        if values.shape[1] != len(self.fill):
            raise ValueError(
                f"Its rows have {values.shape[1]:,} numbers, and the first table's had "
                f"{len(self.fill):,}."
            )
        if values.dtype.kind == "f" and (is_gap := np.isnan(values)).any():
            values = np.where(is_gap, np.array(self.fill, values.dtype), values)
        return values if self.scale is None else (values - np.array(self.centre)) / self.scale

    def undo(self, data: np.ndarray, columns: int | slice = slice(None)) -> np.ndarray:
        """Back into the table's own units, where `data` holds these `columns` of the vectors."""
        if self.scale is None:
            return data
        return data * np.array(self.scale)[columns] + np.array(self.centre)[columns]


def is_list(column: Column) -> bool:
    """As in `"[0.1, 0.2]"`, or a column of lists in Parquet or JSON."""
    if column.series is not None and column.is_text:
        first = next(iter(column.series.dropna()), None)
        if isinstance(first, list | np.ndarray):
            return bool(
                pd.to_numeric(pd.Series(list(first), dtype=object).map(str), "coerce").notna().any()
            )
    top = column.texts(slice(20))
    top = top.filter(~are(MISSING, top))
    return len(top) > 0 and bool(are(_LIST, top).all())


def _stacked(table: Table, column: Column) -> np.ndarray:
    if column.series is not None and not isinstance(column.series.dropna().iloc[0], str):
        try:
            lists = pa.array(column.series, from_pandas=True)
            values = lists.flatten()
            values = values if pa.types.is_floating(values.type) else values.cast(pa.float64())
        except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
            raise ValueError(f"The lists in {column.key!r} must hold numbers. {error}") from None
        values = values.to_numpy(zero_copy_only=False)
    else:
        texts = column.texts()
        texts = pc.if_else(are(MISSING, texts), None, texts)
        texts = pc.replace_substring_regex(texts, r"dtype=\w+|array|tensor|np\.\w+|[\[\](),]", " ")
        lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))
        values, is_slip = to_numbers(lists.flatten(), ".")
        if is_slip.any():
            row = pc.list_parent_indices(lists)[is_slip.argmax()].as_py()
            cell = lists.flatten()[is_slip.argmax()].as_py()
            hint = " NumPy cut it short in printing; save it as Parquet." * (cell == "...")
            raise table.error(row, f"the list in {column.key!r} holds {cell!r}.{hint}")
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    usual = np.bincount(lengths[lengths > 0]).argmax()
    if (is_odd := (lengths > 0) & (lengths != usual)).any():
        row = is_odd.argmax()
        raise table.error(row, f"its {column.key!r} has {lengths[row]} numbers, not {usual}.")
    stacked = np.full((table.count, usual), np.nan, np.result_type(values.dtype, np.float32))
    stacked[lengths > 0] = values.reshape(-1, usual)
    return stacked


def _category_texts(column: Column) -> np.ndarray:
    cells = column.texts()
    texts = pd.Series(cells.to_pylist(), dtype=object).map(
        lambda cell: re.sub(r"(?<=\d)\.0+$", "", cell)
    )
    return np.where(are("(?i)|na|n/a|nan|null", cells), "", texts)
