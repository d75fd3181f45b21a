"""Which columns of a table hold what, going by their titles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

# Column titles, in lower case and without punctuation.
_STEMS = "node|vertex|protein|gene|item|user|id|name|word|actor|person|author|page|interactor"
_KIN = "(child|hyponym|descendant)(id|name)?", "(parent|hypernym|ancestor)(id|name)?"
_PAIRS = (
    ("(source|src|from|origin|start|sender|citing)(node)?(id|name)?", "(target|dst|dest|"
     "destination|to|end|receiver|recipient|cited)(node)?(id|name)?"),
    _KIN,
    (f"({_STEMS})(id)?[1a]", f"({_STEMS})(id)?[2b]"),
)  # fmt: skip
_WEIGHTS = ("(edge)?weights?", "combinedscore", "strength|score|value|count|w")
ID_TITLES = "(node|vertex|row|cell|sample|item)?(id|name)|node|vertex|index|barcode|key"
LABEL_TITLES = "(labels?|class(es)?|group|community|category|cluster|(cell)?type|target)(id|name)?"


def find_column(titles: Sequence[Any], pattern: str) -> int | None:
    """The first column whose title matches, whatever its case and punctuation."""
    plain = (re.sub(r"[\W_]", "", str(title).lower()) for title in titles)
    return next((at for at, title in enumerate(plain) if re.fullmatch(pattern, title)), None)


def find_ends(titles: Sequence[Any]) -> tuple[int, int] | None:
    """The source and target columns, if the titles say which they are."""
    for source, target in _PAIRS:
        first, second = find_column(titles, source), find_column(titles, target)
        if first is not None and second is not None:
            return first, second
    return None


def hierarchy_report(titles: Sequence[Any], ends: tuple[int, int]) -> dict[str, Any]:
    """What to note in a graph's report if its edges run from a child's column to a parent's."""
    if find_column([titles[ends[1]]], _KIN[1]) is None:
        return {}
    return {"hierarchy": "its header", "parent_first": ends[1] < ends[0]}


def find_weight(titles: Sequence[Any]) -> int | None:
    found = (find_column(titles, pattern) for pattern in _WEIGHTS)
    return next((at for at in found if at is not None), None)


def choose_column(titles: Sequence[Any], choice: str | int) -> int:
    """A column by its title, in any letter case, or by its number counted from 1."""
    lowered = [title.lower() if isinstance(title, str) else None for title in titles]
    if str(choice).lower() in lowered:
        return lowered.index(str(choice).lower())
    if str(choice).isdecimal() and 1 <= int(choice) <= len(titles):
        return int(choice) - 1
    raise ValueError(f"There is no column {choice!r}. The columns are {list(titles)}.")


def choose_ends(
    titles: Sequence[Any], source: str | int | None, target: str | int | None
) -> tuple[int, int]:
    """The columns asked for, else those that the titles name, else the only two that could be."""
    ends = find_ends(titles)
    if ends is None:
        weight = find_weight(titles)
        other = [at for at, title in enumerate(titles) if title != "" and at != weight]
        if len(other) != 2 and None in (source, target) and isinstance(titles[0], str):
            raise ValueError(
                f"The header {list(titles)} does not say which columns hold an edge's ends. "
                "Name them with --source and --target, or call them source and target."
            )
        ends = (other[0], other[1]) if len(other) == 2 else (0, 1)
    return (
        ends[0] if source is None else choose_column(titles, source),
        ends[1] if target is None else choose_column(titles, target),
    )
