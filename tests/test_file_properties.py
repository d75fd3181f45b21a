"""One graph, one set of labels or one table, written in many seeded ways, is read alike.

A refusal is allowed only where one of the readings that it offers gives the right result.
"""

import csv
import io
import random

import networkx as nx
import numpy as np
import pytest

import hypkeras as hk
from hypkeras.basics.names import NodeIndex
from hypkeras.files.label_file import read_labels
from hypkeras.files.refusal import AmbiguousFileError
from tests.reading import edges

WORDS = [
    first + second
    for first in ("an", "bo", "ca", "del", "Zoë")
    for second in ("na", "rt", "mille", "s")
]
NAMINGS = [
    lambda node: node,
    lambda node: node + 1,
    lambda node: f"user{node}",
    lambda node: f"{node:04}",
    lambda node: WORDS[node],
    lambda node: f"{WORDS[node].title()}, {WORDS[-node]} jr.",
]
HEADERS = [
    ("source", "target", "weight"),
    ("From", "To", "Count"),
    ("gene_a", "gene_b", "score"),
    ("Quelle", "Ziel", "Gewicht"),
    None,
]


def saved(chance, header, rows):
    """As some spreadsheet, editor or script might."""
    delimiter = chance.choice(",;\t |")
    if delimiter == ";" and chance.random() < 0.7:
        rows = [
            [str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row]
            for row in rows
        ]
    if header and delimiter != " " and chance.random() < 0.3:
        header, rows = ["", *header], [[at, *row] for at, row in enumerate(rows)]
    table = [header] * bool(header) + list(rows)
    if header and chance.random() < 0.15:
        table.insert(chance.randrange(2, len(table)), header)
    if chance.random() < 0.2:
        table.insert(chance.randrange(len(table)), [])
    if header and delimiter != " " and chance.random() < 0.2:
        table = [["Exported on 3 May"], [], *table]
    if delimiter != " " and chance.random() < 0.2:
        width = max(map(len, table)) + 2
        table = [[*row, *[""] * (width - len(row))] for row in table]
    file = io.StringIO()
    file.write(chance.choice(["", "", "\ufeff", "# made by a script\n"]))
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    ending = chance.choice(["\n", "\r\n", "\r"])
    csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator=ending).writerows(table)
    return file.getvalue()


def outcomes(read, text, **options):
    try:
        return [read(text, **options)]
    except AmbiguousFileError as refusal:
        return [
            one
            for reading in refusal.readings.values()
            for one in outcomes(read, text, **options, **reading)
        ]


def check_seeds(read, trial):
    refused = 0
    for seed in range(300):
        text, options, is_right = trial(random.Random(seed))
        try:
            found = outcomes(read, text, **options)
        except ValueError as error:
            pytest.fail(f"Seed {seed}: {error}\n{text}")
        assert any(map(is_right, found)), f"Seed {seed}: {found}\n{text}"
        refused += len(found) > 1
    assert refused < 15


def test_an_edge_list(read):
    def trial(chance):
        name, is_weighted = chance.choice(NAMINGS), chance.random() < 0.5
        graph = nx.gnm_random_graph(20, chance.randrange(12, 50), seed=chance.randrange(999))
        rows = [
            [name(a), name(b), chance.randrange(1, 40) / 4][: 2 + is_weighted]
            for a, b in graph.edges
        ]
        chance.shuffle(rows)
        header = chance.choice(HEADERS)
        expected = {tuple(sorted(row[:2])): [*row, 1][2] for row in rows}
        text = saved(chance, header and header[: 2 + is_weighted], rows)
        return text, {}, lambda found: edges(found) == expected

    check_seeds(read, trial)


def test_a_label_file(read):
    def trial(chance):
        nodes = list(map(chance.choice(NAMINGS), range(20)))
        classes = chance.choice([["red", "dark blue", "green"], [0, 1, 2], [1, 7]])
        labels = {node: chance.choice(classes) for node in nodes}
        rows = chance.sample(list(map(list, labels.items())), len(labels))
        header = chance.choice([("id", "label"), ("Name", "Team"), ("paper", "topic"), None])
        options = {"reader": read_labels, "index": NodeIndex(nodes)}
        expected = list(map(str, labels.values()))
        return saved(chance, header, rows), options, lambda found: list(found.texts()) == expected

    check_seeds(read, trial)


def test_a_table(read):
    def trial(chance):
        values = np.random.default_rng(chance.randrange(999)).normal(50, 30, (15, 3))
        values = values.round(chance.choice([1, 2, 3]))
        names = [WORDS[row] for row in range(15)] if chance.random() < 0.7 else None
        rows = [[*([names[at]] if names else []), *row] for at, row in enumerate(values.tolist())]
        header = chance.choice([("mass", "length (mm)", "age"), ("2019", "2020", "2021"), None])
        header = header and [*["name"] * bool(names), *header]

        def is_right(found):
            same_names = names is None or found.names == names
            return np.array_equal(found.data, values) and same_names

        return saved(chance, header, rows), {"reader": hk.read_vectors}, is_right

    check_seeds(read, trial)
