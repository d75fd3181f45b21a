"""word2vec's text format: a line of sizes, then a token and its numbers. Quotes mean nothing."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.basics.names import Name, listed
from hypkeras.files.cells import to_numbers
from hypkeras.files.source import Source
from hypkeras.files.vector_table import Vectors

_NUMBER = rb"[-+]?[\d.]+([eE][-+]?\d+)?"
_LONGEST_EDGE_LINE = 10_000  # a longer one is a vector that the file's beginning cuts short
_FEWEST_BARE_NUMBERS = 25  # GloVe has no line of sizes, and at least this many dimensions


def is_word2vec(source: Source) -> bool:
    first, second, *_ = [*source.beginning.splitlines(), b"", b""]
    if sizes := re.fullmatch(rb"\d+ (\d+) *", first):
        has_room_for_them = len(second.split()) > max(int(sizes[1]), 2)
        return has_room_for_them or len(second) > _LONGEST_EDGE_LINE
    row = rb"\S*[^\d\s.eE+-]\S*( " + _NUMBER + rb"){%d,} *" % _FEWEST_BARE_NUMBERS
    return re.fullmatch(row, first) is not None


def read(source: Source) -> Vectors:
    lines = [line.rstrip(" ") for line in source.text().split("\n") if line.strip()]
    has_sizes = len(lines[0].split(" ")) == 2
    count, dim = map(int, lines.pop(0).split()) if has_sizes else (len(lines), lines[0].count(" "))
    if count != len(lines):
        raise ValueError(f"Its first line promises {count:,} vectors, and it has {len(lines):,}.")
    cells = pc.split_pattern(pa.array(lines, pa.large_string()), " ", max_splits=dim, reverse=True)
    lengths = pc.list_value_length(cells).to_numpy()
    is_wrong = lengths != 1 + dim
    if not is_wrong.any():
        values, is_slip = to_numbers(pc.list_slice(cells, 1).flatten(), ".")
        is_wrong = (is_slip | np.isnan(values)).reshape(count, dim).any(axis=1)
    if is_wrong.any():
        raise ValueError(f"Vector {1 + is_wrong.argmax():,} is not a token and {dim} numbers.")
    data = values.reshape(count, dim).astype(np.float32)
    return Vectors(data, names=pc.list_element(cells, 0).to_pylist())


def as_text(names: Sequence[Name], vectors: np.ndarray) -> str:
    """Readers split at any space, so those within a name become underscores."""
    tokens = [re.sub(r"\s", "_", str(name)) for name in names]
    if len(set(tokens)) < len(tokens):
        clashes = [name for name, token in zip(names, tokens, strict=True) if token != str(name)]
        raise ValueError(
            f"Names must differ once spaces become underscores: {listed(clashes or names)}."
        )
    rows = (
        " ".join([token, *map(repr, row)])
        for token, row in zip(tokens, vectors.tolist(), strict=True)
    )
    return "\n".join([f"{len(tokens)} {vectors.shape[1]}", *rows, ""])
