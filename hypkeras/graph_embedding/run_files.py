"""The files of a graph's run."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.labels import Labels
from hypkeras.geometry import to_poincare
from hypkeras.graph_embedding.exports import to_frame
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.plots import Scene
from hypkeras.runs import contents
from hypkeras.runs.fitting import History
from hypkeras.runs.manifest import write_manifest


def write(
    folder: Path,
    scene: Scene,
    model: GraphModel,
    graph: Graph,
    settings: Settings,
    labels: Labels | None,
    history: History,
) -> None:
    _write_coordinates(folder, model, labels)
    sp.save_npz(folder / "graph.npz", graph.adjacency, compressed=False)
    if graph.attributes:
        # JSON's keys are all text, so pairs keep the type of each name.
        pairs = {str(key): list(values.items()) for key, values in graph.attributes.items()}
        (folder / "attributes.json").write_text(json.dumps(pairs, default=_plain), encoding="utf-8")
    contents.write_labels(folder, labels)
    contents.write_pictures(folder, scene)
    contents.write_model(folder, model, history, labels)
    size = {"nodes": len(graph.nodes), "edges": graph.edge_count, "directed": graph.directed}
    fields = {"settings": asdict(settings), "input": {**graph.report, **size}, "history": history}
    write_manifest(folder, "graph", **fields)


def read(
    folder: Path, manifest: dict[str, Any]
) -> tuple[GraphModel, Graph, Settings, Labels | None, History]:
    model, report, attributes = contents.read_model(folder), dict(manifest["input"]), {}
    if (path := folder / "attributes.json").exists():
        attributes = {key: dict(pairs) for key, pairs in json.loads(path.read_bytes()).items()}
    adjacency = sp.csr_array(sp.load_npz(folder / "graph.npz"))
    adjacency.check_format()  # compiled loops trust its indices
    graph = Graph(model.nodes, adjacency, report.pop("directed"), attributes, report)
    labels = contents.read_stored_labels(folder, len(graph.nodes))
    return model, graph, Settings(**manifest["settings"]), labels, manifest["history"]


def _write_coordinates(folder: Path, model: GraphModel, labels: Labels | None) -> None:
    points = model.points
    arrays = contents.name_arrays("nodes", model.nodes)
    arrays |= {"radius": points[:, 0], "direction": points[:, 1:]}
    if model.geometry == "hyperbolic":
        arrays["poincare"] = to_poincare(points).numpy()
    np.savez(folder / "embedding.npz", allow_pickle=False, **arrays)
    del arrays
    frame = to_frame(model.nodes, points, model.geometry, labels)
    contents.write_csv(folder / "embedding.csv", frame)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
