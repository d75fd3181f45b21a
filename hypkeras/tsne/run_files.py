"""The files of a map's run."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import pandas as pd

from hypkeras.basics.keras_workarounds import on_host
from hypkeras.basics.labels import Labels
from hypkeras.plots import Scene
from hypkeras.runs import contents
from hypkeras.runs.fitting import History
from hypkeras.runs.manifest import write_manifest
from hypkeras.serving.placement import to_output


class MapRun(NamedTuple):
    """`fitted` holds the estimator's small fitted attributes, by name."""

    model: keras.Model
    positions: np.ndarray
    settings: dict[str, Any]
    fitted: dict[str, Any]
    names: list[Any] | None
    labels: Labels | None
    history: History


def write(folder: Path, run: MapRun, scene: Scene, kind: str, report: dict[str, Any]) -> None:
    _write_coordinates(folder, run, points=to_output(run.positions, scene.space).numpy())
    contents.write_labels(folder, run.labels)
    contents.write_pictures(folder, scene)
    contents.write_model(folder, run.model, run.history, run.labels)
    write_manifest(
        folder,
        kind=kind,
        settings=run.settings,
        input=report,
        fitted={name: np.asarray(value).tolist() for name, value in run.fitted.items()},
        history=run.history,
    )


def read(folder: Path, manifest: dict[str, Any], custom_objects: Any) -> MapRun:
    with on_host():
        model = contents.read_model(folder, manifest, custom_objects)
    with np.load(folder / "embedding.npz") as stored:
        positions = stored["positions"]
        names = contents.stored_names(stored, "ids")
    fitted = {
        name: np.array(value, object) if isinstance(value, list) else value
        for name, value in manifest["fitted"].items()
    }
    return MapRun(
        model=model,
        positions=positions,
        settings=manifest["settings"],
        fitted=fitted,
        names=names,
        labels=contents.read_stored_labels(folder, len(positions)),
        history=manifest["history"],
    )


def _write_coordinates(folder: Path, run: MapRun, points: np.ndarray) -> None:
    arrays = {"points": points, "positions": run.positions}
    if run.names is not None:
        arrays |= contents.name_arrays("ids", run.names)
    contents.write_arrays(folder / "embedding.npz", arrays)
    frame = contents.axes_frame(points)
    if run.labels is not None:
        frame.insert(0, "label", run.labels.texts())
    frame.insert(0, "id", pd.Series(run.names or range(len(frame)), dtype=object))
    contents.write_csv(folder / "embedding.csv", frame)
