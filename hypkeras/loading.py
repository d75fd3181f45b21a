from __future__ import annotations

import os
from pathlib import Path

from hypkeras.embedding import GraphEmbedding
from hypkeras.estimators import TSNE, ParametricTSNE
from hypkeras.runs import graph_run
from hypkeras.runs.manifest import read_manifest


def load(path: str | os.PathLike) -> GraphEmbedding | TSNE | ParametricTSNE:
    """Open a run folder as whatever saved it. Nothing in it is unpickled."""
    folder = Path(path)
    manifest = read_manifest(folder)
    if manifest["kind"] == "graph":
        return GraphEmbedding(*graph_run.read(folder, manifest))
    kinds = {"TSNE": TSNE, "ParametricTSNE": ParametricTSNE}
    if manifest["kind"] not in kinds:
        raise ValueError(f"The run {folder} is damaged: its kind is {manifest['kind']!r}.")
    return kinds[manifest["kind"]].read(folder, manifest)
