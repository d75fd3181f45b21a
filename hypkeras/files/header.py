"""Whether a table's first row holds titles. docs/files.md states these rules.

Each answers `None` where the row may be either.
"""

import itertools
import re
from collections import Counter
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.files import titles
from hypkeras.files.cells import MISSING, NUMBER, are, is_a, plain_numbers
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.rows import Rows
from hypkeras.files.top import MOST_COLUMNS, TOP, Top, copies_of, fits_numbers

# What a caller knows, given a first row and the rows under it.
Evidence = Callable[[list[str], Rows], bool | None]

_FEWEST_NAMES = 8  # from which their lengths say what another would be like
_FEWEST_EDGES = 20
_MOST_COUNTED_EDGES = 1_000_000
_RARE = 0.1


def is_header(top: Top, at: int, evidence: Evidence) -> bool:
    row = top.rows[at]
    verdict = evidence(row, top.body[at + 1 :])
    if verdict is None and at + 1 == len(top.body):
        verdict = _is_titled(row)
    elif verdict is None:
        has_numbers = any(is_a(NUMBER, cell) for cell in row)
        verdict = _judge_numbers(top, at) if has_numbers else _judge_words(top, at)
    if verdict is None:
        raise AmbiguousFileError(
            f"Line {top.body.lines[at]}, {row[:6]}, may be a header or data.",
            {"a header": {"header": True}, "data": {"header": False}},
        )
    return verdict


def titles_in(top: Top, at: int) -> list[str]:
    """R gives its row names no title, so that its header is a cell short."""
    row, below = top.rows[at], top.below(at)
    lengths = {*pc.list_value_length(below.cells).to_pylist(), below.widths.max(initial=0)}
    is_short = lengths == {len(top.body.cells[at]) + 1}
    has_row_names = is_short and len(below.column(0).unique()) == len(below)
    return ["", *row] if has_row_names else row


def _judge_words(top: Top, at: int) -> bool | None:
    row = top.rows[at]
    if top.is_surely_header(at):
        return True
    if top.recurs(at):  # a graph of words may have a node called `parent`
        return None if len(row) > 1 and titles.name_ends(*row[:2]) else False
    if not row[0] or top.numeric(at):
        return not row[0]
    names = top.below(at).cells.flatten().unique().to_pylist()
    if any(_is_numbered_like(cell, names) for cell in row):
        return False
    if _is_titled(row) or _is_unlike(row, names):
        return True
    is_name = any(len(cell) == 1 or re.search(r"\d", cell) for cell in row)
    return False if is_name or _are_mostly_lone(top.below(at)) else None


def _judge_numbers(top: Top, at: int) -> bool | None:
    """Titles that are numbers count up, as years and pandas' 0, 1, 2 do."""
    row = top.rows[at]
    places = [place for place, cell in enumerate(row) if is_a(NUMBER, cell)]
    texts = [cell for cell in row if not is_a(NUMBER, cell)]
    misfits = [one for one in top.numeric(at) if one < len(row) and not fits_numbers(row[one])]
    if len(misfits) > len(places):
        return True
    if len(places) == 1:
        return bool(misfits) and _is_titled(texts)
    values = plain_numbers(pa.array([row[place] for place in places]))
    if values is None or not (np.diff(values) > 0).all() or top.recurs(at):
        return False
    below = top.below(at)
    below = below[~copies_of(row[:TOP], below)]
    is_corner = not row[0] or titles.is_known(row[0]) or bool(misfits)
    if texts and is_corner and not _is_numbered_like(row[0], below[:TOP].column(0).to_pylist()):
        return True

    columns = [below.column(place) for place in places[:MOST_COLUMNS]]
    is_whole = not any(re.search("[.,]", row[place]) for place in places)
    are_unlike = [is_whole and _has_no_integers(column) for column in columns]
    steps = set(np.diff(values).tolist())
    if not texts and values[0] in (0, 1) and steps == {1}:
        return True if any(are_unlike) else _judge_zero_one(top, at)
    if not all(map(_is_far, values, columns, strict=False)):
        return False
    if len(values) > 3 or (len(steps) == 1 and all(are_unlike)):
        return True
    return None if texts and len(steps) == 1 else False


def _judge_zero_one(top: Top, at: int) -> bool | None:
    """`0,1` begins many true edge lists, and is doubted only where 0 would be a rare leaf."""
    row, below = top.rows[at], top.body[at + 1 :]
    if len(row) > 3:
        return None
    if row[0] != "0" or below.delimiter == " " or len(below) > _MOST_COUNTED_EDGES:
        return False
    uses = Counter(below.column(0).to_pylist() + below.column(1).to_pylist())
    counts = np.array(list(uses.values()))
    if "0" in uses or counts.max() == 1:
        return False
    has_few_leaves = len(below) >= _FEWEST_EDGES and (counts == 1).mean() < _RARE
    return None if "1" not in uses or (has_few_leaves and counts.mean() > 3) else False


def _is_titled(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    if len(cells) > 1 and titles.are_paired(*cells[:2]):
        return len(cells[0]) > 1 or cells[0].lower() == "u"  # `a,b` is more often an edge
    return sum(map(titles.is_known, cells)) >= min(2, max(len(cells), 1))


def _is_numbered_like(cell: str, names: list[str]) -> bool:
    """As `user1` is like `user2`."""
    pattern = re.sub(r"\d+", "0", cell)
    return "0" in pattern and any(re.sub(r"\d+", "0", name) == pattern for name in names)


def _is_unlike(row: list[str], names: list[str]) -> bool:
    """Longer than any name, or of a shape that none has where they have few."""
    if len(names) >= _FEWEST_NAMES and min(map(len, row)) > max(map(len, names)):
        return True
    shapes = set(map(_shape, names))
    return len(shapes) <= 1 + len(names) / 4 and not shapes & set(map(_shape, row))


def _shape(cell: str) -> str:
    """`Ann-Marie 7` gives `Aa-Aa 0`."""

    def kind(letter: str) -> str:
        if letter.isalpha():
            return "A" if letter.isupper() else "a"
        return "0" if letter.isdigit() else letter

    return "".join(one for one, _ in itertools.groupby(cell, kind))


def _are_mostly_lone(below: Rows) -> bool:
    """Whether it is usual for a row to share no cell with another."""
    rows = below.cells.to_pylist()
    uses = Counter(cell for row in rows for cell in row if cell)
    return 2 * sum(all(uses[cell] < 2 for cell in row) for row in rows) >= len(rows)


def _has_no_integers(cells: pa.Array) -> bool:
    return not are(r"-?\d+", cells).any() and not are(MISSING, cells).all()


def _is_far(value: float, cells: pa.Array) -> bool:
    """Beyond the column's numbers by more than their own range, and further if they are few."""
    values = plain_numbers(pc.replace_substring(cells.filter(~are(MISSING, cells)), ",", "."))
    if values is None or not len(values):
        return False
    reach = max(np.ptp(values), 10 * abs(values).max() / len(values))
    return not values.min() - reach <= value <= values.max() + reach
