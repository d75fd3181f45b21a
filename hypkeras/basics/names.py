"""Node names, and the rows that they stand for."""

import difflib
import json
import numbers
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

Name = str | int
_MOST_LISTED = 20
_MOST_COMPARED = 100_000  # more names than this were not typed by hand


class UnknownNodeError(KeyError, ValueError):
    """A name that is not a node."""

    __str__ = ValueError.__str__  # KeyError would put the message in quotes


def as_names(nodes: Iterable[Hashable]) -> list[Name]:
    """Strings and integers keep their type; any other name becomes its `str`."""
    if isinstance(nodes, np.ndarray | pd.Index | pd.Series):
        if nodes.dtype.kind in "iu" and pd.Index(nodes).is_unique:
            return nodes.tolist()
        nodes = nodes.tolist()
    names: list = [node if type(node) in (str, int) else _plain(node) for node in nodes]
    texts = pd.Index(names if len(set(map(type, names))) == 1 else map(str, names), dtype=object)
    if texts.has_duplicates:
        clash = str(texts[texts.duplicated()][0])
        raise ValueError(f"Node names must differ as text, but two of them read {clash!r}.")
    return names


def are_integers(names: Iterable[Hashable]) -> bool:
    return all(type(name) is int for name in names)


def listed(names: Sequence[Hashable]) -> str:
    """For a message: the first few, and a count of the rest."""
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(map(repr, names[:_MOST_LISTED])) + more


def lookalikes(names: Sequence[Name]) -> list[Name]:
    """A few that differ only in case, width or a final point, and so may be one name mistyped."""
    if len(names) > _MOST_COMPARED or not isinstance(names[0], str):
        return []
    plain = pd.Index(
        [unicodedata.normalize("NFKC", str(name)).casefold().rstrip(".") for name in names]
    )
    repeated = plain[plain.duplicated()][:2]
    return [names[row] for text in repeated for row in np.flatnonzero(plain == text)[:2].tolist()]


def _plain(node: Hashable) -> Name:
    return int(node) if isinstance(node, numbers.Integral) and type(node) is not bool else str(node)


class NodeIndex:
    """Finds rows by name. Names are matched as text, so `7` and `"7"` are the same node."""

    def __init__(self, nodes: Iterable[Hashable]) -> None:
        self.names = as_names(nodes)

    @cached_property
    def texts(self) -> pd.Index:
        return pd.Index([str(name) for name in self.names], dtype=object)

    def find(self, nodes: Iterable[Hashable]) -> np.ndarray:
        """The row of each name, or -1."""
        texts = [str(node) for node in nodes]
        rows = self.texts.get_indexer(pd.Index(texts, dtype=object))
        for form in ("NFC", "NFD"):  # an accent may be a letter's own, or follow it
            again = [at for at in np.flatnonzero(rows < 0) if not texts[at].isascii()]
            forms = pd.Index([unicodedata.normalize(form, texts[at]) for at in again], dtype=object)
            rows[again] = self.texts.get_indexer(forms)
        return rows

    def rows(self, nodes: Iterable[Hashable]) -> np.ndarray:
        """The row of each name; an unknown name is an error that suggests close ones."""
        nodes = list(nodes)
        rows = self.find(nodes)
        if (rows < 0).any():
            unknown = nodes[rows.argmin()]
            close = self._close_names(str(unknown))
            hint = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
            raise UnknownNodeError(f"There is no node {unknown!r}.{hint}")
        return rows

    def _close_names(self, text: str) -> list[str]:
        folded = text.casefold()
        begun = [name for name in self.texts if name.casefold().startswith(folded)]
        # Comparing spellings is slow, so in a large graph only like-looking names are tried.
        candidates = self.texts
        if len(candidates) > 100_000:
            candidates = [name for name in candidates if name[:2] == text[:2]][:100_000]
        close = sorted(begun, key=len)[:3] + difflib.get_close_matches(text, candidates)
        return list(dict.fromkeys(close))[:3]

    def to_json(self) -> str:
        return json.dumps(self.names)
