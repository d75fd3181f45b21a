"""What is done alike to a graph embedding and to a map: loading and scoring."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from hypkeras.graph_embedding import run_files as graph_files
from hypkeras.graph_embedding.embedding import GraphEmbedding
from hypkeras.graph_embedding.scoring import score_embedding
from hypkeras.runs.manifest import damaged, read_manifest
from hypkeras.tsne import TSNE, ParametricTSNE
from hypkeras.tsne import run_files as map_files
from hypkeras.tsne.scoring import score_map

Result = GraphEmbedding | TSNE | ParametricTSNE
_MAPS: dict[str, Any] = {"TSNE": TSNE, "ParametricTSNE": ParametricTSNE}


def load(
    path: str | os.PathLike, rows: Any = None, custom_objects: Mapping[str, Any] | None = None
) -> Result:
    """Open a run folder as whatever saved it. Nothing in it is unpickled.

    Args:
        path: The folder.
        rows: For a `TSNE` that was saved without them, the rows that it mapped, which `transform`
            needs: an array, a DataFrame or a file. After `add_rows`, a list of files.
        custom_objects: The classes and functions of your own encoder, by name.

    Example:

    ```python
    hk.embed_graph(nx.karate_club_graph(), epochs=0, verbose=0).save("club")
    print(hk.load("club").nearest(0, k=3))
    ```
    """
    folder = Path(path)
    manifest = read_manifest(folder)
    if rows is not None and manifest["kind"] != "TSNE":
        raise ValueError(f"`rows` is for the run of a `TSNE`, and {folder} is not one.")
    try:
        if manifest["kind"] == "graph":
            return GraphEmbedding(**graph_files.read(folder, manifest, custom_objects))
        estimator = _MAPS[manifest["kind"]].from_run(
            map_files.read(folder, manifest, custom_objects)
        )
    except (KeyError, TypeError) as error:
        raise damaged(folder, f"it does not hold what its manifest says ({error!r})") from error
    if rows is not None:
        estimator.restore_rows(rows)
    return estimator


def evaluate(
    embedding: Result,
    labels: Any = None,
    tasks: Sequence[str] | None = None,
    baseline: bool = False,
    verbose: int = 0,
    *,
    data: Any = None,
) -> pd.DataFrame:
    """Scores, with a row for each measure and a column for each geometry.

    Args:
        embedding: A `GraphEmbedding`, or a fitted `TSNE` or `ParametricTSNE`.
        labels: For classification; by default its own.
        tasks: By default all that it and its labels allow. For a graph: `"classification"`,
            `"reconstruction"`, `"distortion"`, `"routing"` and `"links"`, which trains afresh
            without the edges that it tests. For a map: `"classification"` and `"fidelity"`.
        baseline: Also score the same method in flat space and, for a graph, its untrained start.
        verbose: Show the progress of any training.
        data: What a run does not hold and some tasks need: a map's rows, or a graph's features.

    Example:

    ```python
    club = hk.embed_graph(nx.karate_club_graph(), labels="club", epochs=2, verbose=0)
    print(hk.evaluate(club, tasks=["classification", "reconstruction"]))
    ```
    """
    if isinstance(embedding, TSNE | ParametricTSNE):
        return score_map(embedding, labels, tasks, baseline, verbose, data)
    if not isinstance(embedding, GraphEmbedding):
        raise TypeError(
            "`evaluate` takes what `embed_graph` or `load` returns, or a fitted map. Received a "
            f"{type(embedding).__name__}. For arrays of points, use `hypkeras.evaluation`."
        )
    return score_embedding(embedding, labels, tasks, baseline, verbose, data)
