"""Telling a text table's comments, title and header from its data."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from hypkeras.files.text import NUMBER, Rows, is_number

_TOP = 12  # a header is looked for this far down


@dataclass
class Layout:
    """The data rows, the column titles if there are any, and the comments above them."""

    body: Rows
    titles: list[str] | None
    banner: str

    @property
    def columns(self) -> list[str] | list[int]:
        """The titles, or without them the columns' numbers from 1."""
        return self.titles or list(range(1, self.body.widths.max() + 1))


def find_layout(
    rows: Rows,
    is_header: Callable[[list[str]], bool],
    header: bool | None = None,
    comments: str | None = None,
) -> Layout:
    """`is_header` knows this kind of file's usual titles; other headers are told by their look."""
    is_comment = _find_comments(rows, is_header, comments)
    body = rows[~is_comment]
    if len(body) == 0:
        raise ValueError("It is empty, apart from any comments.")
    above = [rows.row(index) for index in range(min(int(is_comment.argmin()), 100))]
    banner = "\n".join(" ".join(row) for row in above)
    if header is False:
        return Layout(body, None, banner)
    width = int(np.bincount(body.widths[-1000:]).argmax())
    top = [body.row(index) for index in range(min(_TOP, len(body)))]
    start = next((at for at, row in enumerate(top) if is_header(row)), None)
    # Rows above a header are its title only if they do not look like the data.
    if start is not None and not any(_is_data(row, width, rows.delimiter) for row in top[:start]):
        return Layout(body[start + 1 :], top[start], banner)
    start = _count_title_rows(body, top, width)
    if header or _heads_numbers(body[start:]):
        return Layout(body[start + 1 :], top[start], banner)
    for row in reversed(above):
        titles = " ".join(row).split() if len(row) == 1 else list(row)
        titles[0] = titles[0].lstrip("#% ")
        titles = titles if titles[0] else titles[1:]
        if len(titles) == width and is_header(titles):
            return Layout(body[start:], titles, banner)
    return Layout(body[start:], None, banner)


def _is_data(row: list[str], width: int, delimiter: str) -> bool:
    return len(row) == width and (all(map(is_number, row)) if delimiter == " " else all(row))


def _count_title_rows(body: Rows, top: list[list[str]], width: int) -> int:
    """Leading rows of prose: one cell wide, or words above a table of numbers."""
    numeric = body[len(body) // 2 :][:1000].matches(0, NUMBER).all()
    for index, row in enumerate(top):
        lone = len(row) == 1 < width and " " in row[0]
        words = numeric and bool(row[0]) and not is_number(row[0]) and len(row) != width
        if not (lone or words):
            return index
    return 0


def _heads_numbers(body: Rows) -> bool:
    """Whether the first row has a word, or a gap, on top of a column of numbers."""
    first, rest = body.row(0), body[1:][:1000]
    numeric = [len(rest) > 0 and rest.matches(at, NUMBER).all() for at in range(len(first))]
    over_numbers = [cell for cell, number in zip(first, numeric, strict=True) if number]
    words = [
        cell for cell in over_numbers if not re.fullmatch(f"(?i){NUMBER}|[-+]?(nan|inf)", cell)
    ]
    # One word beside numbers is a name or a typing slip in the data, unless it is the gap
    # that pandas leaves above its index.
    return bool(words) and (len(words) == len(over_numbers) or first[0] == "")


def _find_comments(
    rows: Rows, is_header: Callable[[list[str]], bool], comments: str | None
) -> np.ndarray:
    """Lines that begin with `#` or `%`, except where those begin names, as in hashtags."""
    marks = "#%" if comments is None else comments
    first = rows.column(0)
    marked = np.zeros(len(rows), bool)
    for mark in marks:
        marked |= pc.starts_with(first, mark).to_numpy(zero_copy_only=False)
    if comments is not None or not marked.any():
        return marked
    width = np.bincount(rows.widths if marked.all() else rows.widths[~marked]).argmax()
    named = rows[marked].matches(0, r"[#%][^\s#%\d].*") & (rows.widths[marked] == width)
    doubtful = [int(at) for at in np.flatnonzero(marked)[named] if not is_header(rows.row(at))]
    if not doubtful or (not marked.all() and rows[~marked][-1000:].matches(0, NUMBER).all()):
        return marked
    if not rows.matches(1, r"[#%][^\s#%].*").any():
        raise rows.error(
            doubtful[0],
            f"{rows.row(doubtful[0])[0]!r} may begin a comment or be a name. "
            "Say which with --comments '#%' or --comments '' (`comments=` in Python).",
        )
    marked[doubtful] = False
    return marked
