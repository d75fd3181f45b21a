"""The commands that print answers."""

from __future__ import annotations

import json
from argparse import Namespace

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
    nodes = list(arguments.nodes)
    if arguments.file is not None:
        with naming(arguments.file):
            nodes += [
                line.strip() for line in read_text(arguments.file).splitlines() if line.strip()
            ]
    if not nodes and not arguments.missing_links:
        raise ValueError("Name at least one node.")
    run = graph_run(arguments.run)
    if not nodes:
        _print_pairs(run.missing_links(k=arguments.k), arguments.json)
        return
    ask = run.ancestors if arguments.ancestors else run.nearest
    rankings = (run.missing_links if arguments.missing_links else ask)(nodes, arguments.k)
    answers = zip(_typed(run, nodes), rankings, strict=True)
    _print_pairs([(node, *pair) for node, ranking in answers for pair in ranking], arguments.json)


def distance(arguments: Namespace) -> None:
    if len(arguments.nodes) % 2:
        raise ValueError(f"Names must come in pairs. Received {len(arguments.nodes)}.")
    run = graph_run(arguments.run)
    nodes = _typed(run, arguments.nodes)
    ends = nodes[::2], nodes[1::2]
    _print_pairs(list(zip(*ends, run.distance(*ends).tolist(), strict=True)), arguments.json)


def _typed(run: hk.GraphEmbedding, texts: list[str]) -> list:
    return [run.nodes[row] for row in run.model.index.rows(texts)]


def _print_pairs(pairs: list[tuple], as_json: bool) -> None:
    frame = pd.DataFrame(pairs, columns=["node", "other", "distance"], dtype=object)
    if as_json:
        print(json.dumps(frame.to_dict("records"), indent=1))
    else:  # this may well be saved and opened in a spreadsheet
        frame = frame.map(lambda cell: f"{cell:.6g}" if isinstance(cell, float) else as_text(cell))
        print(frame.to_csv(sep="\t", index=False, lineterminator="\n"), end="")
