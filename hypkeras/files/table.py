"""The one table reader, under edges, labels and vectors."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from hypkeras.basics.checks import check_choice
from hypkeras.basics.skipped import SkippedRowsWarning, describe_skipped, lost_rows
from hypkeras.files.cells import find_decimal, plain_numbers, to_numbers
from hypkeras.files.column import Column
from hypkeras.files.header import Evidence
from hypkeras.files.layout import Layout, find_layout
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.rows import Rows, split_rows
from hypkeras.files.source import Source

WORKBOOK = rb"(?s)\APK\x03\x04.*(xl/|\[Content_Types\]|docProps/)"
PARQUET = rb"\APAR1\x15"
RECORDS = rb'\A\s*(\[\s*)?\{\s*"'


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """What a reader was told; `None` leaves it to the file. `key` chooses a sheet."""

    header: bool | None = None
    delimiter: str | None = None
    comments: str | None = None
    decimal: str | None = None
    key: str | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None:
            check_choice("decimal", self.decimal, (".", ","))


@dataclass(eq=False)
class Table:
    """Columns of equal length. `layout` is that of a text file or a sheet."""

    columns: list[Column]
    count: int
    layout: Layout | None = None
    decimal: str | None = None
    skipped: Counter = field(default_factory=Counter)

    @cached_property
    def is_titled(self) -> bool:
        return any(column.title is not None for column in self.columns)

    @property
    def delimiter(self) -> str | None:
        return None if self.layout is None else self.layout.body.delimiter

    def choose(self, choice: str | int) -> Column:
        """A column by its title, in any letter case, or by its number counted from 1."""
        for fold in (str, str.casefold):
            for column in self.columns:
                if column.title is not None and fold(column.title) == fold(str(choice)):
                    return column
        if str(choice).isdecimal() and 1 <= int(choice) <= len(self.columns):
            return self.columns[int(choice) - 1]
        titles = [column.key for column in self.columns[:50]]
        raise ValueError(f"There is no column {choice!r}. The columns are {titles}.")

    def numbers(self, columns: Sequence[Column]) -> np.ndarray:
        """`(rows, columns)`, with NaN for gaps. A cell that is neither is an error."""
        values = np.empty((len(columns), self.count))
        decimal = self.decimal or self._decimal_of(columns)
        for column, row in zip(columns, values, strict=True):
            cells = column.fetch(slice(None))
            row[:], is_slip = to_numbers(cells, decimal if column.is_text else ".")
            if is_slip.any():
                cell = cells[is_slip.argmax()].as_py()
                raise self.error(
                    is_slip.argmax(), f"column {column.key!r} is {cell!r}, not a number."
                )
        return values.T

    def _decimal_of(self, columns: Sequence[Column]) -> str:
        delimiter = self.delimiter or ","
        texts = [column for column in columns if column.is_text]
        marked = [
            cells
            for column in texts
            if delimiter != "," or plain_numbers(column.sample) is None
            if pc.any(pc.match_substring(cells := column.fetch(slice(None)), ",")).as_py()
        ]
        if not marked and (delimiter != ";" or not texts):
            return "."
        return find_decimal([*marked, *(column.sample for column in texts)], delimiter)

    def check_widths(self) -> None:
        if self.layout is not None and self.layout.titles is not None and self.count:
            widths, usual = self.layout.body.widths, len(self.layout.titles)
            if (is_wide := widths > usual).any() and not is_wide.all():
                raise self.error(
                    is_wide.argmax(),
                    f"it has {widths[is_wide.argmax()]} cells under {usual} titles. Quote any "
                    "cell that holds the delimiter.",
                )

    def place(self, row: int | np.integer) -> str:
        return f"Line {self.layout.body.lines[row]}" if self.layout else f"Row {row} (from 0)"

    def error(self, row: int | np.integer, message: str) -> ValueError:
        return ValueError(f"{self.place(row)}: {message}")


def read_table(
    source: Source, options: TableOptions, evidence: Evidence = lambda *_: None
) -> Table:
    """From delimited text, a workbook, Parquet, or JSON records."""
    if re.match(PARQUET, source.beginning):
        with source.open() as file:
            return from_frame(pd.read_parquet(file))
    if re.match(RECORDS, source.beginning) or source.suffix in (".json", ".jsonl"):
        return from_records(json_records(source.text()))
    if re.match(WORKBOOK, source.beginning):
        table = from_rows(_sheet(source, options.key), options, evidence)
        table.decimal = options.decimal or "."
        return table
    if options.key is not None:
        raise ValueError("It has no sheets or arrays for `key` to choose from.")
    return from_rows(split_rows(source.text(), options.delimiter), options, evidence)


def from_rows(rows: Rows, options: TableOptions, evidence: Evidence = lambda *_: None) -> Table:
    layout = find_layout(rows, options.header, options.comments, evidence)
    body, titles = layout.body, layout.titles
    width = max(body.widths.max(initial=0), len(titles or []))
    padded = [None] * width if titles is None else titles + [""] * (width - len(titles))
    columns = [
        Column(title, place, len(body), partial(body.column, place))
        for place, title in enumerate(padded)
    ]
    return Table(columns, len(body), layout, options.decimal, layout.skipped)


def from_frame(frame: pd.DataFrame, keep_index: bool = True) -> Table:
    if keep_index and not frame.index.equals(pd.RangeIndex(len(frame))):
        index = pd.Series(frame.index.to_flat_index(), frame.index, name=frame.index.name or "")
        frame = pd.concat([index, frame], axis=1)
    columns = [
        Column.of(frame.iloc[:, place].reset_index(drop=True), str(title), place)
        for place, title in enumerate(frame.columns)
    ]
    return Table(columns, len(frame))


def from_records(records: list) -> Table:
    # Without `object`, a gap would turn a column of integers into floats.
    return from_frame(pd.DataFrame(records, dtype=object).infer_objects())


def json_records(text: str) -> Any:
    """One document, or a list of those on each line."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        return [json.loads(line) for line in text.split("\n") if line.strip()]
    return document if isinstance(document, list) else [document]


def only_one(names: Sequence[str], chosen: str | None, what: str) -> str:
    if chosen is None and len(names) > 1:
        raise AmbiguousFileError(
            f"It has more than one {what}.", {repr(name): {"key": name} for name in names}
        )
    if not names or chosen not in (None, *names):
        raise ValueError(f"It has no {what}" + (f" {chosen!r}, only {names}." if chosen else "."))
    return chosen or names[0]


def warn_of(skipped: dict[str, int], name: str) -> None:
    """Rows that held data are never left out in silence."""
    if lost := lost_rows(skipped):
        warnings.warn(f"{name}: {describe_skipped(lost)}.", SkippedRowsWarning, stacklevel=3)


def _sheet(source: Source, key: str | None) -> Rows:
    with source.open() as file:
        sheets = pd.read_excel(
            file, None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    filled = [name for name, cells in sheets.items() if cells.size]
    cells = sheets[only_one(filled, key, "sheet")]
    return Rows.of(cells.map(str.strip).to_numpy().tolist())
