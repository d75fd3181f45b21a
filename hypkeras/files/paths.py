"""Taxonomies that give each node's whole path, as in `Toys > Puzzles > Jigsaws`."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hypkeras.files import titles
from hypkeras.files.cells import are
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.source import Source
from hypkeras.files.table import Table
from hypkeras.graphs.graph import Graph

Path = tuple[str, ...]

JOINT = " > "
_STEP = r"\s*(?<![-=])[>»]+\s*"
_HAS_STEP = r".*[^-=<\s]\s*[>»]+\s*\S.*"
_CODED = r"(\d+) - (.*)"  # as in Google's product taxonomy
_LEAST_NESTED_SHARE = 0.7  # of a level's names, which have only one parent


def from_paths(paths: Iterable[Sequence[str]], attributes: dict[Path, dict] | None = None) -> Graph:
    """A node is named by its last step, or by its whole path where another has that step too."""
    rows: dict[Path, int] = {}
    for path in map(tuple, paths):
        for length in range(1, len(path) + 1):
            rows.setdefault(path[:length], len(rows))
    uses = Counter(path[-1] for path in rows)
    names = [path[-1] if uses[path[-1]] == 1 else JOINT.join(path) for path in rows]
    arcs = np.array([(row, rows[path[:-1]]) for path, row in rows.items() if path[1:]], int)
    children, parents = arcs.reshape(-1, 2).T
    graph = Graph.from_rows(names, children, parents, directed=True)
    for path, values in (attributes or {}).items():
        for key, value in values.items():
            graph.attributes.setdefault(key, {})[names[rows[path]]] = value
    graph.attributes["path"] = dict(zip(names, map(JOINT.join, rows), strict=True))
    graph.report["hierarchy"] = "its format"
    return graph


def is_path_list(source: Source) -> bool:
    """Most lines have a step, and any that has none is a path's beginning."""
    lines = [_uncoded(line)[0] for line in source.first_lines() if line.strip() and line[0] != "#"]
    paths = [_steps(line) for line in lines if re.fullmatch(_HAS_STEP, line)]
    if not paths or any("\t" in line.strip() or line.startswith("<") for line in lines):
        return False
    roots = {path[0] for path in paths}
    outer_steps = "".join(path[0] + path[-1] for path in paths)
    is_table = any(all(mark in text for text in [outer_steps, *lines]) for mark in ",;|")
    alone = sum(_steps(line)[0] not in roots for line in lines)
    return not is_table and 2 * alone <= len(lines)


def read_path_list(source: Source, options: EdgeOptions) -> Graph:
    lines = [line.strip() for line in source.text().splitlines()]
    marks = tuple("#" if options.comments is None else options.comments)
    skipped = Counter(blank=lines.count(""), comment=sum(line.startswith(marks) for line in lines))
    entries = [_uncoded(line) for line in lines if line and not line.startswith(marks)]
    paths = [_steps(text) for text, _ in entries]
    is_title = len(paths[0]) == 1 and paths[0][0] not in {path[0] for path in paths[1:]}
    is_title = is_title and bool(
        {"path", "category", "categories", "taxonomy"} & set(titles.words(paths[0][0]))
    )
    start = int(is_title if options.header is None else options.header)
    codes = {
        path: {"id": code}
        for path, (_, code) in zip(paths[start:], entries[start:], strict=True)
        if code
    }
    graph = from_paths(paths[start:], codes)
    if skipped := skipped + Counter(title=start):
        graph.report["skipped"] = dict(skipped)
    return graph


def from_path_table(table: Table) -> Graph | None:
    """If one column holds paths, or else if each column is a level."""
    texts = [one for one in table.columns if len(one.sample) and not one.is_numeric]
    stepped = [one for one in texts if 2 * are(_HAS_STEP, one.sample).sum() > len(one.sample)]
    if len(stepped) == 1:
        paths = [_steps(cell) for cell in stepped[0].texts().to_pylist()]
    elif len(table.columns) == len(texts) == 1 and 2 * are(".+/.+", texts[0].sample).sum() > len(
        texts[0].sample
    ):
        paths = [tuple(filter(None, cell.split("/"))) for cell in texts[0].texts().to_pylist()]
    elif len(texts) > 2 and _are_levels(table, texts):
        cells = zip(*(column.texts().to_pylist() for column in texts), strict=True)
        paths, stepped = [tuple(filter(None, row)) for row in cells], texts
    else:
        return None
    others = {one.title: one.values() for one in table.columns if one.title and one not in stepped}
    records = pd.DataFrame(others, index=range(table.count)).to_dict("index").values()
    attributes = {
        path: _filled(record) for path, record in zip(paths, records, strict=True) if path
    }
    if empty := paths.count(()):
        table.skipped["empty"] += empty
    return from_paths(paths, attributes)


def _are_levels(table: Table, columns: list) -> bool:
    """Each level has more names than the last, nearly each under one parent, and no gap above."""
    if any(titles.is_parent(one.title or "") for one in columns):
        return False
    if any(
        titles.name_ends(a.title or "", b.title or "")
        for a, b in itertools.permutations(columns, 2)
    ):
        return False
    if table.layout is not None and table.layout.body.delimiter == " ":
        return False
    for above, below in itertools.pairwise(columns):
        pairs = pd.DataFrame(
            {"above": above.compared.to_pylist(), "below": below.compared.to_pylist()}
        )
        pairs = pairs[pairs["below"] != ""].drop_duplicates()
        if (pairs["above"] == "").any() or 2 * above.shared_with(below) > len(above.distinct):
            return False
        if (pairs["below"].value_counts() == 1).mean() < _LEAST_NESTED_SHARE:
            return False
    first, second, *_ = (len(column.distinct) for column in columns)
    return first < second and 2 * columns[0].shared_with(columns[2]) < first


def _filled(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value == value and value != ""}


def _uncoded(line: str) -> tuple[str, int | None]:
    coded = re.fullmatch(_CODED, line)
    return (coded[2], int(coded[1])) if coded else (line, None)


def _steps(text: str) -> Path:
    text = text.strip()
    text = text[1:-1].replace('""', '"') if re.fullmatch('".*"', text) else text
    return tuple(filter(None, re.split(_STEP, text)))
