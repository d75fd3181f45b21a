"""The first rows of a table beside those below, and which of them are only prose."""

import itertools
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.files import titles
from hypkeras.files.cells import MISSING, NUMBER, is_a, is_numeric
from hypkeras.files.rows import Rows

TOP = 12  # a header is looked for this far down
SAMPLE = 1000
MOST_COLUMNS = 200  # that are looked at


class Top:
    def __init__(self, body: Rows) -> None:
        self.body = body
        self.rows = [body.row(at) for at in range(min(TOP, len(body)))]
        self.width = int(np.bincount(body[len(body) // 2 :][:SAMPLE].widths).argmax())
        self._numeric_from: dict[int, list[int]] = {}

    def below(self, at: int) -> Rows:
        return self.body[at + 1 :][:SAMPLE]

    def count_notes(self, may_have_header: bool) -> int:
        """The lines of prose above the table, or above its header."""
        foreign = list(itertools.takewhile(self._is_foreign, range(len(self.rows) - 1)))
        wide = [at for at in foreign if len(self.rows[at]) >= max(self.width - 1, 2)]
        headers = list(filter(self.is_surely_header, wide)) if may_have_header else []
        if headers:
            return max(reversed(headers), key=self._merit_as_header)
        return len(list(itertools.takewhile(self._is_prose, foreign)))

    def _merit_as_header(self, at: int) -> tuple[bool, int]:
        row = self.rows[at]
        return len(row) == self.width, sum(map(titles.is_known, row[:MOST_COLUMNS]))

    def is_surely_header(self, at: int) -> bool:
        """Words stand over all the columns of numbers, or the titles name an edge's ends."""
        row = self.rows[at]
        places = [place for place in self.numeric(at) if place < len(row)]
        over_numbers = [row[place] for place in places if place or row[0]]  # pandas' index has none
        if over_numbers:
            are_words = not any(map(fits_numbers, over_numbers))
            return are_words and (len(over_numbers) < len(row) or not self.recurs(at))
        pairs = itertools.permutations(row[:TOP], 2)
        return any(itertools.starmap(titles.name_ends, pairs)) and not self.recurs(at)

    def numeric(self, at: int) -> list[int]:
        """The columns that are mostly numbers below a row."""
        first = max(at + 1, min(TOP, len(self.body) // 2))
        if first not in self._numeric_from:
            below = self.below(first - 1)
            places = range(min(below.widths.max(initial=0), MOST_COLUMNS))
            self._numeric_from[first] = [one for one in places if is_numeric(below.column(one))]
        return self._numeric_from[first]

    def recurs(self, at: int) -> bool:
        """Whether a word of the row is in another row too, other than a copy of this one."""
        row = self.rows[at]
        uses = {self._uses[cell] // row.count(cell) for cell in row if cell in self._uses}
        if len(row) > 1 and len(uses) == 1 and max(uses) > 1:
            return bool(copies_of(row[:TOP], self.body).sum() < max(uses))
        return max(uses, default=0) > 1

    def _is_foreign(self, at: int) -> bool:
        """Nothing in it is like the data."""
        row = self.rows[at]
        if all(is_a(NUMBER, cell) for cell in row):
            return False
        over_numbers = [row[place] for place in self.numeric(at) if place < len(row)]
        if len(row) >= self.width and any(is_a(NUMBER, cell) for cell in over_numbers):
            return False
        return self._is_prose(at) or not self.recurs(at) or self.is_surely_header(at)

    def _is_prose(self, at: int) -> bool:
        cells = [cell for cell in self.rows[at] if cell]
        is_over_numbers = 0 in self.numeric(at)
        if len(cells) == 1:
            has_gap = self.body.lines[at + 1] > self.body.lines[at] + 1
            is_wordy = " " in cells[0] or has_gap or is_over_numbers
            return self.width > 1 and is_wordy and not self.recurs(at)
        is_off = self.body.delimiter == " " and len(cells) != self.width
        return is_off and is_over_numbers and not is_a(NUMBER, cells[0])

    @cached_property
    def _uses(self) -> dict[str, int]:
        words = {cell for row in self.rows for cell in row if cell and not is_a(NUMBER, cell)}
        if not words:
            return {}
        cells = self.body.cells.flatten()
        found = cells.filter(pc.is_in(cells, pa.array(words, cells.type))).value_counts()
        return dict(zip(*(part.to_pylist() for part in found.flatten()), strict=True))


def fits_numbers(cell: str) -> bool:
    return is_a(f"{NUMBER}|{MISSING}|[-+]?inf", cell)


def copies_of(row: list[str], body: Rows) -> np.ndarray:
    """Which rows of the `body` begin with these cells."""
    is_copy = np.ones(len(body), bool)
    for place, cell in enumerate(row):
        if is_copy.any():
            is_copy &= pc.equal(body.column(place), cell).to_numpy(zero_copy_only=False)
    return is_copy
