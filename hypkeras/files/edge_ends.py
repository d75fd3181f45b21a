"""Which two columns of a table hold an edge's ends: those that share their values."""

import itertools
from typing import NamedTuple

import pandas as pd

from hypkeras.files import titles
from hypkeras.files.column import Column
from hypkeras.files.refusal import AmbiguousFileError
from hypkeras.files.table import Table

_LEAST_OVERLAP = 0.2
_MOST_COLUMNS = 40
_MOST_READINGS = 3


class Ends(NamedTuple):
    source: Column
    target: Column

    @property
    def titles(self) -> tuple[str, str]:
        return self.source.title or "", self.target.title or ""

    @property
    def turned(self) -> Ends:
        return Ends(self.target, self.source)

    @property
    def is_numeric(self) -> bool:
        return self.source.is_numeric or self.target.is_numeric

    @property
    def overlap(self) -> float:
        """The shared values, as a share of those of the column that has fewer."""
        fewer = min(len(self.source.distinct), len(self.target.distinct))
        return self.source.shared_with(self.target) / max(fewer, 1)

    @property
    def jaccard(self) -> float:
        shared = self.source.shared_with(self.target)
        return shared / max(len(self.source.distinct) + len(self.target.distinct) - shared, 1)

    @property
    def is_hierarchy(self) -> bool:
        """By the parent's title, or by a root that has none where all others have one."""
        if titles.is_parent(self.titles[1]):
            return True
        has_root = self.target.has_gaps and not self.source.has_gaps
        return has_root and self.source.is_unique and self.overlap >= 0.5


def find_ends(table: Table, source: str | int | None, target: str | int | None) -> Ends | None:
    """`None` if no two columns stand out."""
    first, second = (None if one is None else table.choose(one) for one in (source, target))
    if first and second:
        return Ends(first, second)
    columns = [column for column in table.columns if len(column.sample) or column.title]
    if first or second:
        others = [one for one in columns if one not in (first, second) and _may_name(one)]
        pairs = [Ends(first or other, second or other) for other in others]
        pairs.sort(key=lambda pair: (not titles.are_paired(*pair.titles), -pair.overlap))
        return next(iter(pairs), None)
    if len(columns) < 2:
        return None
    ends = _under_titles(columns[:_MOST_COLUMNS]) if table.is_titled else _by_place(columns)
    if ends is not None and not ends.is_hierarchy and ends.turned.is_hierarchy:
        return ends.turned
    return ends


def _may_name(column: Column) -> bool:
    """Amounts, times and pandas' index are no names."""
    title = column.title or ""
    is_measure = titles.weight_rank(title) is not None or titles.is_time(title)
    if column.is_numeric and (is_measure or column.is_index or column.has_fractions):
        return False
    return len(column.sample) > 0 and not column.is_time


def _pairs_of(columns: list[Column]) -> list[Ends]:
    return [Ends(*pair) for pair in itertools.permutations(columns, 2)]


def _under_titles(columns: list[Column]) -> Ends | None:
    if named := [pair for pair in _pairs_of(columns) if titles.name_ends(*pair.titles)]:
        # With `source_type` beside `source`, the names are the pair with more values.
        return max(named, key=lambda pair: len(pair.source.distinct))
    if parents := [column for column in columns if titles.is_parent(column.title or "")]:
        children = [column for column in columns if column not in parents and not column.is_index]
        pairs = [Ends(*pair) for pair in itertools.product(children, parents)]
        return max(
            pairs, key=lambda pair: (pair.overlap, not pair.source.counts_rows), default=None
        )
    names = [column for column in columns if _may_name(column)]
    if len(names) == 2:
        ends = Ends(*names)
        return ends.turned if titles.are_paired(*ends.turned.titles) else ends
    if len(columns) == 2 and titles.weight_rank(columns[1].title or "") is None:
        return Ends(*columns)
    return _by_values(names)


def _by_values(names: list[Column]) -> Ends | None:
    paired = [pair for pair in _pairs_of(names) if titles.are_paired(*pair.titles)]
    if any(not pair.is_numeric for pair in paired):
        return _only(paired)
    pairs = [Ends(*pair) for pair in itertools.combinations(names, 2)]
    sharing = [pair for pair in pairs if pair.overlap >= _LEAST_OVERLAP]
    sharing_words = [pair for pair in sharing if not pair.is_numeric]
    two_kinds = [pair for pair in pairs if titles.name_two_kinds(*pair.titles)]
    return _only(paired + sharing_words or two_kinds or sharing)


def _only(pairs: list[Ends]) -> Ends | None:
    """The one that is left without spans of numbers, row numbers and the ends' own attributes."""
    if any(not pair.is_numeric for pair in pairs):
        pairs = [pair for pair in pairs if not _is_span(pair)]
    pairs = [pair for pair in pairs if not any(one.counts_rows for one in pair)] or pairs
    for pair in pairs[::-1]:
        if any(other is not pair and _determines(other, pair) for other in pairs):
            pairs = [other for other in pairs if other is not pair]
    if len(pairs) > 1:
        raise _ambiguous(pairs)
    return next(iter(pairs), None)


def _is_span(pair: Ends) -> bool:
    starts, ends = (column.sampled_numbers for column in pair)
    return len(starts) == len(ends) > 0 and bool((starts <= ends).all())


def _determines(ends: Ends, other: Ends) -> bool:
    """Whether each name always goes with one value of the `other` pair."""

    def cells(pair: Ends) -> pd.Series:
        return pd.concat([column.compared.to_pandas() for column in pair], ignore_index=True)

    return bool(cells(other).groupby(cells(ends)).nunique().max() == 1)


def _by_place(columns: list[Column]) -> Ends | None:
    """The first two, unless the first counts the rows or the second is a relation."""
    usual = Ends(*columns[:2])
    if len(columns) == 2 or not _may_name(columns[2]):
        return usual
    first, second, third = columns[:3]
    indexed, triple = Ends(second, third), Ends(first, third)
    if first.is_integer and first.is_unique and not indexed.is_numeric:
        return indexed
    if first.is_numeric == third.is_numeric != second.is_numeric and triple.overlap:
        return triple
    if first.counts_rows and indexed.overlap >= _LEAST_OVERLAP and not _is_path(usual):
        raise _ambiguous([indexed, usual])
    has_few_relations = 2 * len(second.distinct) <= len(third.distinct)
    if not third.is_numeric:
        if usual.is_numeric or usual.jaccard > triple.jaccard:
            return usual
        is_triple = triple.overlap or (has_few_relations and not second.is_unique)
        return triple if is_triple else None
    if second.is_numeric and has_few_relations and triple.jaccard > usual.jaccard:
        is_clear = triple.jaccard >= 2 * usual.jaccard and triple.overlap >= 0.5
        if is_clear and len(second.distinct) > 1:  # a star's hub is as constant as one relation
            return triple
        raise _ambiguous([usual, triple])
    return usual


def _is_path(ends: Ends) -> bool:
    first, second = (column.sampled_numbers for column in ends)
    return len(first) == len(second) and len(set((second - first).tolist())) == 1


def _ambiguous(pairs: list[Ends]) -> AmbiguousFileError:
    readings = {}
    for source, target in pairs[:_MOST_READINGS]:
        tail, head = (column.texts(slice(1))[0].as_py() for column in (source, target))
        meaning = f"edges such as {tail!r} to {head!r}, in columns {source.key} and {target.key}"
        readings[meaning] = {"source": source.key, "target": target.key}
    return AmbiguousFileError("More than one pair of columns may be an edge's ends.", readings)
