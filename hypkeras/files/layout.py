"""Telling a text table's comments, titles and notes from its data, and counting each."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from hypkeras.files import titles as vocabulary
from hypkeras.files.cells import NUMBER, are, is_a
from hypkeras.files.header import Evidence, is_header, titles_in
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.rows import Rows
from hypkeras.files.top import TOP, Top, copies_of

_TOTAL = r"(?i)(grand |sub)?totals?:?|sum|summe|gesamt|mean|average"
_MOST_BANNER_LINES = 100


@dataclass
class Layout:
    """The data rows, and what stood around them.

    Attributes:
        banner: The comments above the data.
        skipped: How many lines were passed over, for each reason.
    """

    body: Rows
    titles: list[str] | None = None
    banner: str = ""
    skipped: Counter = field(default_factory=Counter)

    def skip(self, reason: str, is_skipped: np.ndarray) -> None:
        if count := int(is_skipped.sum()):
            self.skipped[reason] += count
            self.body = self.body[~is_skipped]


def find_layout(
    rows: Rows, header: bool | None, comments: str | None, evidence: Evidence, is_even: bool = True
) -> Layout:
    """`evidence` is the caller's own on the first row. Unless `is_even`, no line is prose."""
    layout = Layout(rows)
    layout.skip("blank", rows.widths == 0)
    if not len(layout.body):
        raise ValueError("It is empty.")
    is_comment = _find_comments(layout.body, comments)
    banner_lines = min(int(is_comment.argmin()), _MOST_BANNER_LINES)
    above = [layout.body.row(at) for at in range(banner_lines)]
    layout.banner = "\n".join(" ".join(row) for row in above)
    layout.skip("comment", is_comment)
    if not len(layout.body):
        raise ValueError("It is empty, apart from comments.")

    top = Top(layout.body)
    notes = top.count_notes(header is not False) if is_even else 0
    if header is None:
        header = is_header(top, notes, evidence)
        if not header and above and (titles := _commented_header(above[-1], top.width)):
            layout.titles = titles
            layout.skipped -= Counter(comment=1)
    layout.skipped += Counter(title=notes)
    layout.body = layout.body[notes + header :]
    if header:
        layout.titles = titles_in(top, notes)
        # `cat` repeats a header, but under pandas' `0,1` such a row is an edge.
        if len(row := top.rows[notes]) > 3 or not all(cell in ("0", "1", "2") for cell in row):
            layout.skip("repeated header", copies_of(row, layout.body))
    if len(layout.body) and is_even:
        _skip_footer(layout, top.width)
    return layout


def _find_comments(rows: Rows, comments: str | None) -> np.ndarray:
    """Lines that begin with `#` or `%`, unless those begin names, as in hashtags."""
    first = rows.column(0)
    is_marked = np.zeros(len(rows), bool)
    for mark in ("#", "%", "```") if comments is None else comments:  # the last fences Markdown
        is_marked |= pc.starts_with(first, mark).to_numpy(zero_copy_only=False)
    if comments is not None or not is_marked.any():
        return is_marked
    marked = np.flatnonzero(is_marked)
    is_name = are(r"[#%][^\s#%].*", first.take(marked))
    if rows.delimiter != " ":  # the title of a column of row numbers
        is_name |= are("#", first.take(marked)) & (rows.widths[marked] > 1)
    widths = np.append(rows.widths[~is_marked], rows.widths[marked[is_name]])
    width = int(np.bincount(widths, minlength=1).argmax())
    doubtful = marked[is_name & (rows.widths[marked] == width)]
    if not len(doubtful):
        return is_marked
    plain = rows[~is_marked]
    is_first = doubtful[0] < is_marked.argmin()
    if are(r"[#%][^\s#%].*", rows.column(1)).any() or rows.row(doubtful[0])[0] == "#":
        is_marked[doubtful] = False
    elif not len(plain) or not are(NUMBER, plain[-TOP:].column(0)).all():
        bare = pc.utf8_slice_codeunits(first.take(doubtful), 1)
        is_struck = pc.is_in(bare, plain.cells.flatten()).to_numpy(zero_copy_only=False)
        is_struck[0] |= is_first and bool(_commented_header(rows.row(doubtful[0]), width))
        if not is_struck.all():
            row = doubtful[is_struck.argmin()]
            raise AmbiguousFileError(
                f"Line {rows.lines[row]}: {rows.row(row)[0]!r} may begin a comment or be a name.",
                {"a comment": {"comments": "#%"}, "a name": {"comments": ""}},
            )
    return is_marked


def _commented_header(row: list[str], width: int) -> list[str] | None:
    """Prose may have as many words as the table has columns, so the words must be titles."""
    titles = row[0].split() if len(row) == 1 else list(row)
    titles[0] = titles[0].lstrip("#% ")
    titles = titles if titles[0] else titles[1:]
    if len(titles) != width or width < 2:
        return None
    is_titled = sum(map(vocabulary.is_known, titles)) >= 2 or vocabulary.are_paired(*titles[:2])
    return titles if is_titled else None


def _skip_footer(layout: Layout, width: int) -> None:
    """Totals and prose at the very end, in words that are no name above."""
    for _ in range(min(TOP, len(layout.body) - 1)):
        body = layout.body
        cells = [cell for cell in body.row(len(body) - 1) if cell]
        is_total = is_a(_TOTAL, cells[0]) and len(cells) > 1
        is_total = is_total and all(is_a(NUMBER, cell) for cell in cells[1:])
        is_apart = body.lines[-1] > body.lines[-2] + 1 or ":" in cells[0]
        is_note = len(cells) == 1 < width and is_apart and re.search(r"\w\W* \w", cells[0])
        if not (is_total or is_note) or pc.index(body[:-1].cells.flatten(), cells[0]).as_py() >= 0:
            return
        layout.skipped["total" if is_total else "note"] += 1
        layout.body = body[:-1]
