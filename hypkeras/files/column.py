"""A column of a table, and what its values say about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.files import titles
from hypkeras.files.cells import DATE, MISSING, NUMBER, are, is_numeric, plain_numbers

_SAMPLE = 2000
_COMPARED_ROWS = 200_000
_FEWEST_COUNTED = 4  # fewer rows may count up by chance
# Seconds since 1970, from 1989 to 2039; or milliseconds.
_TIMESTAMPS = (6e8, 2.2e9), (6e11, 2.2e12)
_WHOLE_FLOAT = r"-?\d+\.0+|-?\d\.\d+[eE]\+\d+"


@dataclass(eq=False)
class Column:
    """`fetch` gives some rows' cells: text from a file, or the types of a `series`."""

    title: str | None
    place: int
    count: int
    fetch: Callable[[slice], pa.Array]
    series: pd.Series | None = None

    @classmethod
    def of(cls, series: pd.Series, title: str | None, place: int) -> Column:
        def fetch(rows: slice) -> pa.Array:
            some = series.iloc[rows]
            if some.dtype.kind in "biuf":
                return pa.array(some.astype(int) if some.dtype == bool else some, from_pandas=True)
            texts = some.astype(object).map(str, na_action="ignore")
            return pa.array(texts, pa.large_string(), from_pandas=True).fill_null("")

        return cls(title, place, len(series), fetch, series)

    @property
    def key(self) -> str | int:
        """What a user would call it: its title, or its number."""
        return self.title or self.place + 1

    @property
    def is_text(self) -> bool:
        return self.series is None or self.series.dtype.kind not in "biuf"

    def texts(self, rows: slice = slice(None)) -> pa.Array:
        return self.fetch(rows).cast(pa.large_string()).fill_null("")

    @cached_property
    def sample(self) -> pa.Array:
        """The text of cells from all along it, other than gaps."""
        cells = self.texts(slice(None, None, self.count // _SAMPLE + 1))
        return cells.filter(~are(MISSING, cells))

    @cached_property
    def is_numeric(self) -> bool:
        return not self.is_text or is_numeric(self.sample)

    @cached_property
    def is_integer(self) -> bool:
        values = self.sampled_numbers
        return len(values) > 0 and bool((values % 1 == 0).all())

    @property
    def has_fractions(self) -> bool:
        """Codes such as 01.1, or such as 1.1 among letters, have none."""
        are_numbers = are(NUMBER, self.sample).all() and not are(r"0\d.*", self.sample).any()
        return bool(are_numbers) and not self.is_integer

    @property
    def is_index(self) -> bool:
        """Row numbers, under the title that pandas or R gives them."""
        return self.title is not None and titles.is_index(self.title) and self.is_integer

    @cached_property
    def has_gaps(self) -> bool:
        return len(self.distinct) < len(self.compared.unique())

    @cached_property
    def sampled_numbers(self) -> np.ndarray:
        """Empty unless they are all plain ones."""
        values = plain_numbers(self.sample)
        return np.empty(0) if values is None else values

    @cached_property
    def is_time(self) -> bool:
        if values := self.sampled_numbers.tolist():
            return any(low <= min(values) and max(values) <= high for low, high in _TIMESTAMPS)
        return len(self.sample) > 0 and bool(are(DATE, self.sample).all())

    @cached_property
    def counts_rows(self) -> bool:
        if self.count < _FEWEST_COUNTED or not self.is_integer:
            return False
        values = plain_numbers(self.fetch(slice(_COMPARED_ROWS)))
        return values is not None and values[0] in (0, 1) and bool((np.diff(values) == 1).all())

    @cached_property
    def compared(self) -> pa.Array:
        """Its first cells, in a form in which `2.0` equals `2`."""
        cells = self.texts(slice(_COMPARED_ROWS))
        return pc.replace_substring_regex(cells, r"\.0+$", "") if self.is_integer else cells

    @cached_property
    def distinct(self) -> pa.Array:
        values = self.compared.unique()
        return values.filter(~are(MISSING, values))

    @property
    def is_unique(self) -> bool:
        return len(self.compared.unique()) == len(self.compared)

    def shared_with(self, other: Column) -> int:
        """How many distinct values both have."""
        return pc.sum(pc.is_in(self.distinct, other.distinct), min_count=0).as_py()

    def values(self) -> pd.Series:
        """Numbers if they all are, with NaN for gaps. Codes such as 1.1 and 1.10 stay text."""
        if self.series is not None:
            return self.series
        return as_values(self.texts())


def as_values(cells: pa.Array) -> pd.Series:
    is_missing = are(MISSING, cells)
    filled = cells.filter(~is_missing)
    values = plain_numbers(pc.replace_substring(filled, ",", "."))
    if values is None or not len(values) or are(r"0\d.*|\d{16,}", filled).any():
        return pd.Series(cells.to_pylist(), dtype=object)
    if len(np.unique(values)) < len(filled.unique()) and (values % 1).any():
        return pd.Series(cells.to_pylist(), dtype=object)
    numbers = np.full(len(cells), np.nan)
    numbers[~is_missing] = values
    return pd.Series(numbers)


def as_names(parts: Sequence[pa.Array]) -> pd.Series:
    """All the `parts`, as integers if each is written as one; `007` or `1e3` keeps them text.

    pandas writes `2.0` throughout a column that had a gap, and NumPy `2.000e+00` everywhere.
    """
    whole = []
    for cells in parts:
        if are(_WHOLE_FLOAT, cells[:1]).any() and are(_WHOLE_FLOAT, cells).all():
            values = plain_numbers(cells)
            if values is not None and (values % 1 == 0).all() and abs(values).max() < 2**53:
                cells = pa.array(values.astype(np.int64)).cast(cells.type)
        whole.append(cells)
    cells = pa.chunked_array(whole, pa.large_string())
    try:
        cells[:_SAMPLE].cast(pa.int64())  # failing on all of them would take long
        numbers = cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return cells.to_pandas()
    unusual = cells.filter(pc.less(cells, "1"))  # those that begin with a sign or a zero
    are_plain = unusual.cast(pa.int64()).cast(cells.type).equals(unusual)
    return (numbers if are_plain else cells).to_pandas()
