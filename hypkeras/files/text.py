"""Delimited text, split into cells that stay text and remember their line."""

from __future__ import annotations

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.io.matlab import MatReadError

NUMBER = r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
_SAMPLE = 200
_DAMAGE = (
    *(ValueError, EOFError, SyntaxError, nx.NetworkXError, MatReadError),
    *(gzip.BadGzipFile, zipfile.BadZipFile, zlib.error),
)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name on whatever goes wrong with its contents."""
    try:
        yield
    except _DAMAGE as error:
        raise ValueError(f"{path}: {error}") from error


def open_bytes(path: Path) -> IO[bytes]:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # type: ignore[return-value]


def suffix(path: Path) -> str:
    """The extension in lower case, not counting `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path) -> str:
    try:
        with io.TextIOWrapper(open_bytes(path), encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError as error:
        raise ValueError(f"It is not UTF-8 text ({error.reason}). Save it as UTF-8.") from None


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell) is not None


@dataclass
class Rows:
    """Rows of text cells, which may differ in length, and the line that each began on."""

    cells: pa.LargeListArray
    lines: np.ndarray
    delimiter: str

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | np.ndarray) -> Rows:
        if isinstance(rows, slice):
            return Rows(self.cells[rows], self.lines[rows], self.delimiter)
        return (
            self if rows.all() else Rows(self.cells.filter(rows), self.lines[rows], self.delimiter)
        )

    def row(self, index: int) -> list[str]:
        return self.cells[index].as_py()[: self.widths[index]]

    @cached_property
    def widths(self) -> np.ndarray:
        """Cells in each row, not counting the empty ones that spreadsheets pad it with."""
        offsets = self.cells.offsets.to_numpy()
        filled = pc.not_equal(self.cells.values, "").to_numpy(zero_copy_only=False)
        widths, padded = np.diff(offsets), np.arange(len(self))
        while len(padded):
            padded = padded[widths[padded] > 0]
            padded = padded[~filled[offsets[padded] + widths[padded] - 1]]
            widths[padded] -= 1
        return widths

    def column(self, index: int) -> pa.Array:
        """One cell of each row; empty where the row is too short."""
        positions = self.cells.offsets.to_numpy()[:-1] + index
        return self.cells.values.take(pa.array(positions, mask=self.widths <= index)).fill_null("")

    def matches(self, index: int, pattern: str) -> np.ndarray:
        found = pc.match_substring_regex(self.column(index), f"^(?:{pattern})$")
        return found.to_numpy(zero_copy_only=False)

    def numbers(self, index: int, title: str) -> np.ndarray:
        """A column as floats, with a decimal point or a decimal comma."""
        cells = self.column(index)
        try:
            return cells.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            valid = self.matches(index, NUMBER)
        if not valid.all():
            raise self.error(
                valid.argmin(), f"{title} is {cells[valid.argmin()].as_py()!r}, not a number."
            )
        commas = self.matches(index, ".*,.*")
        grouped = self.matches(index, r"[-+]?[1-9]\d{0,2},\d{3}")
        mixed = self.matches(index, r".*\..*").any()
        if commas.any() and (mixed or (self.delimiter != ";" and grouped[commas].all())):
            raise self.error(
                commas.argmax(),
                f"the comma in {cells[commas.argmax()].as_py()!r} may mark decimals or thousands. "
                f"Write {title} with decimal points and no thousands separators.",
            )
        return pc.replace_substring(cells, ",", ".").cast(pa.float64()).to_numpy()

    def error(self, row: int | np.integer, message: str) -> ValueError:
        return ValueError(f"Line {self.lines[row]}: {message}")


def typed(cells: pa.Array, fractions: bool = False) -> pd.Series:
    """Integers if every cell is written as one; `007` or `1e3` keeps them all as text.

    With `fractions`, cells that hold decimals are numbers too, and empty ones are missing.
    """
    if fractions:
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
        if pc.all(pc.match_substring_regex(cells, f"^({NUMBER}|NaN|nan|NA)$")).as_py() and (
            pc.any(pc.match_substring_regex(cells, "[.,]")).as_py()
        ):
            return pd.to_numeric(pc.replace_substring(cells, ",", ".").to_pandas(), errors="coerce")
    try:
        numbers = cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return cells.to_pandas()
    return (numbers if numbers.cast(cells.type).equals(cells) else cells).to_pandas()


def read_rows(path: Path, delimiter: str | None = None) -> Rows:
    rows = split_rows(read_text(path), delimiter)
    if len(rows) == 0:
        raise ValueError("It is empty.")
    return rows


def split_rows(text: str, delimiter: str | None = None) -> Rows:
    """Split on `delimiter`, or on the one that the text uses; `" "` means any white space."""
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name it
        delimiter, text = delimiter or hint[1], text[hint.end() - 1 :]
    if delimiter is None:
        delimiter = _find_delimiter(text)
    if len(delimiter) != 1:
        raise ValueError(f"`delimiter` must be one character. Received: {delimiter!r}")
    cells, lines = _split_plain(text, delimiter)
    padded = not text.isascii() or any(space in text for space in {" ", "\t"} - {delimiter})
    trim = pc.utf8_trim_whitespace if padded else lambda values: values
    values = trim(cells.values)
    if '"' in text:
        quoted = values.filter(pc.match_substring(values, '"'))
        # Quotes that only wrap whole cells hid no delimiter, and need no slower parser.
        if pc.all(pc.match_substring_regex(quoted, '^"[^"]*"$')).as_py():
            values = trim(pc.ascii_trim(values, '"'))
        else:
            cells, lines = _split_quoted(text, delimiter)
            values = pc.utf8_trim_whitespace(cells.values)
    cells = pa.LargeListArray.from_arrays(cells.offsets, values)
    rows = Rows(cells, lines, delimiter)
    return rows[rows.widths > 0]


def _find_delimiter(text: str) -> str:
    """The first delimiter that splits every line below a possible title."""
    lines = (match[0] for match in re.finditer(r"(?m)^.*\w.*$", text))
    uncommented = (line for line in lines if not line.lstrip().startswith(("#", "%")))
    sample = list(islice(uncommented, _SAMPLE)) or text[:10_000].splitlines() or [""]
    sample = [
        re.sub(r'"[^"]*"', "x", line).strip(" ") for line in sample[min(5, len(sample) // 2) :]
    ]
    if all(re.fullmatch(r"([^\s,;]+ +){2,}-?\d+,\d+|.*\{.*\}", line) for line in sample):
        return "\t" if all("\t" in line for line in sample) else " "
    alike = len({len(line.split()) for line in sample}) == 1 and len(sample[0].split()) > 1
    for delimiter in "\t;,|":
        split = [line for line in sample if delimiter in line]
        # Some lines may lack it: that is then their fault, unless spaces split them all alike.
        if len(split) == len(sample) or (len(split) > len(sample) / 2 and not alike):
            return delimiter
    return " "


def _split_plain(text: str, delimiter: str) -> tuple[pa.Array, np.ndarray]:
    lines = pc.split_pattern(pa.array([text.rstrip("\n")], pa.large_string()), "\n").values
    if delimiter == " ":
        cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    else:
        cells = pc.split_pattern(lines, delimiter)
    return cells.cast(pa.large_list(pa.large_string())), np.arange(1, len(lines) + 1)


def _split_quoted(text: str, delimiter: str) -> tuple[pa.Array, np.ndarray]:
    # A lone quote in a comment must not swallow the lines below it.
    text = re.sub(r"(?m)^[#%] .*", lambda comment: comment[0].replace('"', ""), text)
    if delimiter == " ":
        text = re.sub(r"(?m)^ +", "", text.replace("\t", " "))
    # Strict parsing finds a quote that never closes, but allows no space after one that does.
    text = re.sub(
        rf'(?m)(?<=[^\s"{re.escape(delimiter)}]") +(?={re.escape(delimiter)}|$)', "", text
    )
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, lines = [], [1]
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise ValueError(f"Line {lines[-1]}: its quotes do not pair up ({error}).") from None
    return pa.array(rows, pa.large_list(pa.large_string())), np.array(lines[:-1])
