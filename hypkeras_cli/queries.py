"""The commands that print answers."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path

import pandas as pd

import hypkeras as hk
from hypkeras.files.text import naming, read_text
from hypkeras.runs.contents import as_text
from hypkeras_cli.inputs import graph_run, run_labels


def evaluate(arguments: Namespace) -> None:
    run = hk.load(arguments.run)
    table = hk.evaluate(
        run,
        labels=run_labels(arguments, run),
        tasks=arguments.tasks,
        baseline=arguments.baseline,
        verbose=1,
    )
    if arguments.json:
        print(table.to_json(indent=1))
    else:
        print(table.to_string(float_format="{:.3f}".format))


def nearest(arguments: Namespace) -> None:
    nodes = [*arguments.nodes, *(_names_in(arguments.file) or [])]
    among = _names_in(arguments.among)
    if not nodes and not arguments.missing_links:
        raise ValueError("Name at least one node.")
    if among is not None and arguments.ancestors:
        raise ValueError("--among does not go with --ancestors.")
    run = graph_run(arguments.run)
    titles = "node", "other", "chance" if arguments.missing_links else "distance"
    if not nodes:
        _print_rows(run.missing_links(k=arguments.k, among=among), titles, arguments.json)
        return
    if arguments.ancestors:
        rankings = run.ancestors(nodes, arguments.k)
    else:
        ask = run.missing_links if arguments.missing_links else run.nearest
        rankings = ask(nodes, arguments.k, among)
    answers = zip(_typed(run, nodes), rankings, strict=True)
    rows = [(node, *pair) for node, ranking in answers for pair in ranking]
    _print_rows(rows, titles, arguments.json)


def communities(arguments: Namespace) -> None:
    run = graph_run(arguments.run)
    rows = list(zip(run.nodes, run.communities().tolist(), strict=True))
    _print_rows(rows, ("node", "community"), arguments.json)


def distance(arguments: Namespace) -> None:
    if len(arguments.nodes) % 2:
        raise ValueError(f"Names must come in pairs. Received {len(arguments.nodes)}.")
    run = graph_run(arguments.run)
    nodes = _typed(run, arguments.nodes)
    ends = nodes[::2], nodes[1::2]
    rows = list(zip(*ends, run.distance(*ends).tolist(), strict=True))
    _print_rows(rows, ("node", "other", "distance"), arguments.json)


def _names_in(path: Path | None) -> list[str] | None:
    if path is None:
        return None
    with naming(path):
        return [line.strip() for line in read_text(path).splitlines() if line.strip()]


def _typed(run: hk.GraphEmbedding, texts: list[str]) -> list:
    return [run.nodes[row] for row in run.model.index.rows(texts)]


def _print_rows(rows: list[tuple], titles: tuple[str, ...], as_json: bool) -> None:
    frame = pd.DataFrame(rows, columns=titles, dtype=object)
    if as_json:
        print(json.dumps(frame.to_dict("records"), indent=1))
    else:  # this may well be saved and opened in a spreadsheet
        frame = frame.map(lambda cell: f"{cell:.6g}" if isinstance(cell, float) else as_text(cell))
        print(frame.to_csv(sep="\t", index=False, lineterminator="\n"), end="")
