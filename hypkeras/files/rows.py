"""Delimited text, split into cells that stay text and remember their line."""

import csv
import io
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_SAMPLE = 200
_MOST_TITLE_LINES = 5
_DELIMITERS = "\t", ";", ",", "|", "::", "->"
_CELLS = pa.large_list(pa.large_string())


@dataclass
class Rows:
    """Rows of text cells, which may differ in length, and the line that each began on."""

    cells: pa.LargeListArray
    lines: np.ndarray
    delimiter: str

    @classmethod
    def of(cls, rows: list[list[str]]) -> Rows:
        return cls(pa.array(rows, _CELLS), np.arange(1, len(rows) + 1), delimiter="\t")

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | np.ndarray) -> Rows:
        if isinstance(rows, slice):
            return Rows(self.cells[rows], self.lines[rows], self.delimiter)
        if rows.all():
            return self
        return Rows(self.cells.filter(rows), self.lines[rows], self.delimiter)

    def row(self, index: int) -> list[str]:
        """Without the empty cells that spreadsheets pad it with."""
        cells = self.cells[index].as_py()
        while cells and not cells[-1]:
            cells.pop()
        return cells

    @cached_property
    def _offsets(self) -> np.ndarray:
        return self.cells.offsets.to_numpy()

    @cached_property
    def widths(self) -> np.ndarray:
        """The length of each `row`."""
        starts = self._offsets[:-1] - self._offsets[0]
        is_filled = pc.not_equal(self.cells.flatten(), "").to_numpy(zero_copy_only=False)
        widths, padded = np.diff(self._offsets), np.arange(len(self))
        while len(padded):
            padded = padded[widths[padded] > 0]
            padded = padded[~is_filled[starts[padded] + widths[padded] - 1]]
            widths[padded] -= 1
        return widths

    def column(self, index: int, rows: slice = slice(None)) -> pa.Array:
        """One cell of each of the `rows`; empty where a row is too short."""
        places = self._offsets[:-1][rows] + index
        is_short = places >= self._offsets[1:][rows]
        return self.cells.values.take(pa.array(places, mask=is_short)).fill_null("")


def split_rows(text: str, delimiter: str | None = None) -> Rows:
    """Split on `delimiter`, or on the one that the text uses; `" "` means any white space."""
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name it
        delimiter, text = delimiter or hint[1], text[hint.end() - 1 :]
    if delimiter is None:
        delimiter = _find_delimiter(text)
    if not delimiter:
        raise ValueError("`delimiter` must not be empty.")
    if delimiter == " " and " # " in text:  # as in `a b # a note`
        text = re.sub(r"(?m)^([^#%\"\n]\S*\s[^#\"\n]*\S) +# .*", r"\1", text)
    cells, lines = _split_plain(text, delimiter)
    is_padded = not text.isascii() or any(space in text for space in {" ", "\t"} - {delimiter})
    trim = pc.utf8_trim_whitespace if is_padded else lambda values: values
    values = trim(cells.values)
    if '"' in text:
        is_quoted = pc.starts_with(values, '"')
        # Quotes that only wrap whole cells hid no delimiter, and need no slower parser.
        is_simple = pc.match_substring_regex(values.filter(is_quoted), '^"[^"]*"$')
        if len(delimiter) > 1 or pc.all(is_simple, min_count=0).as_py():
            values = pc.if_else(is_quoted, trim(pc.ascii_trim(values, '"')), values)
        else:
            cells, lines = _split_quoted(text, delimiter)
            values = pc.utf8_trim_whitespace(cells.values)
    pa.default_memory_pool().release_unused()  # what splitting took is as large as the cells
    return Rows(pa.LargeListArray.from_arrays(cells.offsets, values), lines, delimiter)


def _find_delimiter(text: str) -> str:
    """The one that splits the lines most evenly, below a possible title."""
    lines = (match[0] for match in re.finditer(r"(?m)^.*\w.*$", text))
    uncommented = (line for line in lines if not re.match(r"\s*[#%]+\s", line))
    sample = list(islice(uncommented, _SAMPLE)) or [""]
    sample = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in sample]
    below = sample[min(_MOST_TITLE_LINES, len(sample) // 2) :]
    if all(re.fullmatch(r"([^\s,;]+ +){2,}-?\d+,\d+", line) for line in below):
        return " "  # the commas are decimal
    is_spaced = len({len(line.split()) for line in below}) == 1 and len(below[0].split()) > 1
    merits = {}
    for delimiter in _DELIMITERS:
        counts = np.array([line.count(delimiter) for line in sample])
        # Some lines may lack it: that is then their fault, unless spaces split them all alike.
        is_usual = np.count_nonzero(counts) > len(sample) / 2 and not is_spaced
        if is_usual or counts[-len(below) :].all():
            is_prose = delimiter == "," and all(
                line.count(", ") == line.count(",") for line in below
            )
            evenness = np.bincount(counts)[1:].max()
            merits[delimiter] = delimiter == "\t", not is_prose, evenness
    return max(merits, key=merits.__getitem__, default=" ")


def _split_plain(text: str, delimiter: str) -> tuple[pa.Array, np.ndarray]:
    lines = pc.split_pattern(pa.array([text.rstrip("\n")], pa.large_string()), "\n").values
    if delimiter == " ":
        cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    else:
        cells = pc.split_pattern(lines, delimiter)
    return cells.cast(_CELLS), np.arange(1, len(lines) + 1)


def _split_quoted(text: str, delimiter: str) -> tuple[pa.Array, np.ndarray]:
    # A lone quote in a comment must not swallow the lines below it.
    text = re.sub(r"(?m)^[#%] .*", lambda comment: comment[0].replace('"', ""), text)
    if delimiter == " ":
        text = re.sub(r"(?m)^ +", "", text.replace("\t", " "))
    # Strict parsing finds a quote that never closes, but allows no space after one that does.
    escaped = re.escape(delimiter)
    text = re.sub(rf'(?m)(?<=[^\s"{escaped}]") +(?={escaped}|$)', "", text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, lines = [], [1]
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise ValueError(f"Line {lines[-1]}: its quotes do not pair up ({error}).") from None
    return pa.array(rows, _CELLS), np.array(lines[:-1])
