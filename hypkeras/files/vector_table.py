"""Which columns of a table are vectors, and which are ids, labels or other text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hypkeras.files.columns import ID_TITLES, LABEL_TITLES, choose_column, find_column
from hypkeras.files.layout import find_layout
from hypkeras.files.text import NUMBER, Rows, is_number, split_rows, typed

_MISSING = r"(?i)|n/?a|[-+]?(nan|inf(inity)?)|null|none|#\S+|[?.-]"


@dataclass
class Choice:
    """The columns that the user named."""

    id: str | None
    label: str | None
    ignore: list[str]


def from_text(text: str, choice: Choice, header: bool | None, delimiter: str | None) -> tuple:
    """The fields of `Vectors`."""
    rows = split_rows(text, delimiter)
    if len(rows) == 0:
        raise ValueError("It is empty.")

    def is_header(row: list[str]) -> bool:
        return any(
            find_column(row, titles) is not None for titles in (ID_TITLES, LABEL_TITLES)
        ) and (not any(map(is_number, row)) or _counts_up(row))

    layout = find_layout(rows, is_header, header)
    body, titles = layout.body, layout.titles
    if titles is None and header is None and len(body) > 1 and _numbered_header(body):
        body, titles = body[1:], body.row(0)
    if len(body) == 0:
        raise ValueError("It has a header and no rows.")
    width = int(np.bincount(body.widths).argmax())
    if titles is not None and len(titles) == width - 1:  # R leaves the row names' title out
        titles = ["", *titles]
    columns: list = titles or list(range(1, width + 1))
    if (wide := body.widths > len(columns)).any():
        raise body.error(wide.argmax(), f"it has more than the {len(columns)} cells expected.")

    def numbers(at: int) -> np.ndarray:
        values = body.numbers(at, f"column {columns[at]!r}")
        if not (finite := np.isfinite(values)).all():
            raise body.error(
                finite.argmin(), f"column {columns[at]!r} is {values[finite.argmin()]}."
            )
        return values

    numeric = [_is_numeric(body[:2000], at) for at in range(len(columns))]
    return _assemble(
        columns, numeric, choice, numbers, lambda at, amounts: typed(body.column(at), amounts)
    )


def from_frame(frame: pd.DataFrame, choice: Choice) -> tuple:
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(names=frame.index.name or "")
    numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
    return _assemble(
        [str(title) for title in frame.columns],
        numeric,
        choice,
        lambda at: frame.iloc[:, at].to_numpy(float, na_value=np.nan),
        lambda at, _: frame.iloc[:, at],
    )


def _assemble(
    titles: list,
    numeric: list[bool],
    choice: Choice,
    numbers: Callable[[int], np.ndarray],
    cells: Callable[[int, bool], pd.Series],
) -> tuple[np.ndarray, list[Any] | None, Any, dict[str, Any], list[str] | None]:
    id_at, label_at = (
        None if one is None else choose_column(titles, one) for one in (choice.id, choice.label)
    )
    ignored = {choose_column(titles, one) for one in choice.ignore}
    free = [at for at in range(len(titles)) if at not in {id_at, label_at, *ignored}]
    # A column that is titled as an id or a label is no measurement, even if it holds numbers.
    ids = [at for at in free if find_column([titles[at]], f"{ID_TITLES}|unnamed0|") == 0]
    labels = [at for at in free if find_column([titles[at]], LABEL_TITLES) == 0]
    texts = [at for at in free if not numeric[at] and at not in ids + labels]
    used = [at for at in free if at not in ids + labels + texts]
    if not used:
        raise ValueError(f"None of its columns {titles[:20]} holds numbers to map.")
    if id_at is None:
        named = sorted(ids, key=lambda at: numeric[at]) + [at for at in texts if at == 0]
        id_at = next((at for at in named if at in ids or cells(at, False).is_unique), None)
    if label_at is None:
        classes = (
            at
            for at in texts
            if at != id_at and 2 * cells(at, False).nunique() <= len(cells(at, False))
        )
        label_at = labels[0] if labels else next(classes, None)
    data = np.column_stack([numbers(at) for at in used])
    if len(data) > 20 and data.shape[1] > 1 and used[0] == 0 and (np.diff(data[:, 0]) == 1).all():
        raise ValueError(
            f"Column {titles[0]!r} counts the rows, so it looks like an id and would distort the "
            "map. Give --id 1 or --ignore 1 (`id=`, `ignore=` in Python)."
        )
    report = {
        "id": None if id_at is None else titles[id_at] or "the first column",
        "label": None if label_at is None else titles[label_at],
        "ignored": [title for at, title in enumerate(titles) if at not in {*used, id_at, label_at}],
    }
    names = None if id_at is None else cells(id_at, False).tolist()
    columns = [titles[at] for at in used] if isinstance(titles[0], str) else None
    return data, names, None if label_at is None else cells(label_at, True), report, columns


def _is_numeric(body: Rows, at: int) -> bool:
    """Mostly numbers: the other cells are then slips to report, not a reason to drop the column."""
    return bool(body.matches(at, NUMBER).sum() > (~body.matches(at, _MISSING)).sum() / 2)


def _counts_up(row: list[str]) -> bool:
    counted = [cell for cell in row if is_number(cell)]
    return any(counted == [str(first + at) for at in range(len(counted))] for first in (0, 1))


def _numbered_header(body: Rows) -> bool:
    """pandas titles columns 0, 1, 2, ...; above fractions, that cannot be a row of data."""
    first = body.row(0)
    if sum(map(is_number, first)) < 2 or not _counts_up(first):
        return False
    if any(body[1:].matches(at, r".*\d[.,]\d.*").any() for at in range(len(first))):
        return True
    raise body.error(0, "it may be data or number the columns. Give --header or --no-header.")
