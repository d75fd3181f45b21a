"""The commands that print answers."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import hypkeras as hk
from hypkeras.files.vector_file import read_lines
from hypkeras.runs.contents import as_text
from hypkeras_cli.inputs import features_file, graph_run, run_labels

_KINSHIPS = "ancestors", "descendants", "similar_leaves"


def evaluate(arguments: Namespace) -> None:
    run = hk.load(arguments.run, rows=arguments.rows)
    table = hk.evaluate(
        run,
        labels=run_labels(arguments, run),
        tasks=arguments.tasks,
        baseline=arguments.baseline,
        verbose=1,
        data=features_file(arguments.features, run),
    )
    if arguments.json:
        print(table.to_json(indent=1))
    else:
        print(table.to_string(float_format="{:.3f}".format))


def nearest(arguments: Namespace) -> None:
    nodes = [*arguments.nodes, *(_names_in(arguments.file) or [])]
    among = _names_in(arguments.among)
    options = {} if arguments.k is None else {"k": arguments.k}
    kinship = next((kind for kind in _KINSHIPS if getattr(arguments, kind)), None)
    if bool(nodes) == bool(arguments.features) and not arguments.missing_links:
        raise ValueError("Name at least one node, or else give --features.")
    if among is not None and kinship:
        raise ValueError(f"--among does not go with --{kinship.replace('_', '-')}.")
    run = graph_run(arguments.run)
    titles = "node", "other", "chance" if arguments.missing_links else "distance"
    if items := features_file(arguments.features, run):
        rankings = run.nearest_to(run.transform(items), among=among, **options)
        rows = _flattened(_item_names(items), rankings)
    elif not nodes:
        rows = run.missing_links(among=among, **options)
    elif kinship:
        rows = _flattened(_typed(run, nodes), getattr(run, kinship)(nodes, **options))
    else:
        ask = run.missing_links if arguments.missing_links else run.nearest
        rows = _flattened(_typed(run, nodes), ask(nodes, among=among, **options))
    _print_rows(rows, titles, arguments.json)


def suggest_parents(arguments: Namespace) -> None:
    run = graph_run(arguments.run)
    items = features_file(arguments.features, run)
    rows = _flattened(_item_names(items), run.suggest_parents(items, arguments.k))
    _print_rows(rows, ("item", "parent", "probability"), arguments.json)


def communities(arguments: Namespace) -> None:
    run = graph_run(arguments.run)
    rows = list(zip(run.nodes, run.communities().tolist(), strict=True))
    _print_rows(rows, ("node", "community"), arguments.json)


def distance(arguments: Namespace) -> None:
    run, ends = _pairs(arguments)
    rows = list(zip(*ends, run.distance(*ends).tolist(), strict=True))
    _print_rows(rows, ("node", "other", "distance"), arguments.json)


def common_ancestor(arguments: Namespace) -> None:
    run, ends = _pairs(arguments)
    rows = list(zip(*ends, run.common_ancestor(*ends), strict=True))
    _print_rows(rows, ("node", "other", "ancestor"), arguments.json)


def _pairs(arguments: Namespace) -> tuple[hk.GraphEmbedding, tuple[list, list]]:
    if len(arguments.nodes) % 2:
        raise ValueError(f"Names must come in pairs. Received {len(arguments.nodes)}.")
    run = graph_run(arguments.run)
    nodes = _typed(run, arguments.nodes)
    return run, (nodes[::2], nodes[1::2])


def _item_names(items: Any) -> Sequence:
    return items.names or range(items.data.shape[0])


def _flattened(owners: Sequence, rankings: list) -> list[tuple]:
    answers = zip(owners, rankings, strict=True)
    return [(owner, *pair) for owner, ranking in answers for pair in ranking]


def _names_in(path: Path | None) -> list[str] | None:
    return None if path is None else read_lines(path)


def _typed(run: hk.GraphEmbedding, texts: list[str]) -> list:
    return [run.nodes[row] for row in run.model.index.rows(texts)]


def _print_rows(rows: list[tuple], titles: tuple[str, ...], as_json: bool) -> None:
    frame = pd.DataFrame(rows, columns=titles, dtype=object)
    if as_json:
        print(json.dumps(frame.to_dict("records"), indent=1))
    else:  # this may well be saved and opened in a spreadsheet
        frame = frame.map(_as_cell, na_action="ignore")
        print(frame.to_csv(sep="\t", index=False, lineterminator="\n"), end="")


def _as_cell(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else as_text(value)
