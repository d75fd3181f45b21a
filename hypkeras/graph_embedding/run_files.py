"""The files of a graph's run."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.keras_workarounds import quietly
from hypkeras.basics.labels import Labels
from hypkeras.files.recipe import Recipe
from hypkeras.geometry import to_poincare
from hypkeras.graph_embedding.exports import to_frame
from hypkeras.graph_embedding.features.encoder import Encoder
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.state import EmbeddingState
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.plots import Scene
from hypkeras.runs import contents
from hypkeras.runs.manifest import write_manifest


def write(folder: Path, run: EmbeddingState, labels: Labels | None, scene: Scene) -> None:
    graph = run.graph
    _write_coordinates(folder, run.model, labels)
    sp.save_npz(folder / "graph.npz", graph.adjacency, compressed=False)
    if graph.attributes:
        # JSON's keys are all text, so pairs keep the type of each name.
        pairs = {str(key): list(values.items()) for key, values in graph.attributes.items()}
        (folder / "attributes.json").write_text(json.dumps(pairs, default=_plain), encoding="utf-8")
    contents.write_labels(folder, labels)
    contents.write_pictures(folder, scene)
    contents.write_model(folder, run.model, run.history, labels, served=run.model)
    if run.encoder is not None:
        with quietly():
            run.encoder.model.save(folder / "encoder.keras")
    size = {"nodes": len(graph.nodes), "edges": graph.edge_count, "directed": graph.directed}
    write_manifest(
        folder,
        kind="graph",
        settings=asdict(run.settings),
        input={**graph.report, **size},
        history=run.history,
        link_weights=run.link_weights,
        recipe=run.encoder and run.encoder.recipe and vars(run.encoder.recipe),
    )


def read(folder: Path, manifest: dict[str, Any], custom_objects: Any) -> dict[str, Any]:
    """The arguments of `GraphEmbedding`."""
    model = contents.read_model(folder, manifest, custom_objects)
    encoder = None
    if "encoder.keras" in manifest["checksums"]:
        layers = contents.read_model(folder, manifest, custom_objects, name="encoder.keras")
        encoder = Encoder(layers, Recipe(**manifest["recipe"]) if manifest["recipe"] else None)
    attributes = {}
    if "attributes.json" in manifest["checksums"]:
        stored = json.loads((folder / "attributes.json").read_bytes())
        attributes = {key: dict(pairs) for key, pairs in stored.items()}
    adjacency = sp.csr_array(sp.load_npz(folder / "graph.npz"))
    adjacency.check_format()  # compiled loops trust its indices
    report = dict(manifest["input"])
    directed = report.pop("directed")
    return {
        "model": model,
        "graph": Graph(model.nodes, adjacency, directed, attributes, report),
        "settings": Settings(**manifest["settings"]),
        "labels": contents.read_stored_labels(folder, manifest, len(model.nodes)),
        "history": manifest["history"],
        "link_weights": manifest.get("link_weights"),
        "encoder": encoder,
    }


def _write_coordinates(folder: Path, model: GraphModel, labels: Labels | None) -> None:
    points = model.points
    arrays = contents.name_arrays("nodes", model.nodes)
    arrays |= {"radius": points[:, 0], "direction": points[:, 1:]}
    if model.space.curved:
        arrays["poincare"] = to_poincare(points).numpy()
    contents.write_arrays(folder / "embedding.npz", arrays)
    del arrays
    contents.write_csv(folder / "embedding.csv", to_frame(model.nodes, points, model.space, labels))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
