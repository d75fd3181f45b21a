from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from hypkeras.graph_embedding import run_files
from hypkeras.graph_embedding.embedding import GraphEmbedding
from hypkeras.runs.manifest import damaged, read_manifest
from hypkeras.tsne import TSNE, ParametricTSNE

_MAPS: dict[str, Any] = {"TSNE": TSNE, "ParametricTSNE": ParametricTSNE}


def load(path: str | os.PathLike) -> GraphEmbedding | TSNE | ParametricTSNE:
    """Open a run folder as whatever saved it. Nothing in it is unpickled."""
    folder = Path(path)
    manifest = read_manifest(folder)
    try:
        if manifest["kind"] == "graph":
            return GraphEmbedding(*run_files.read(folder, manifest))
        return _MAPS[manifest["kind"]].read(folder, manifest)
    except (KeyError, TypeError) as error:
        raise damaged(folder, f"it does not hold what its manifest says ({error!r})") from error
