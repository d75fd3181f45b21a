"""The files of a map's run."""

from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import pandas as pd

from hypkeras.basics.keras_workarounds import on_host
from hypkeras.files.recipe import Recipe
from hypkeras.plots import Scene
from hypkeras.runs import contents
from hypkeras.runs.fitting import History
from hypkeras.runs.manifest import write_manifest
from hypkeras.serving.placement import to_output
from hypkeras.tsne import kept_rows
from hypkeras.tsne.about import About

_QUALITY = "quality_"


class MapRun(NamedTuple):
    """`fitted` holds the estimator's small fitted attributes, by name.

    `model` holds no rows, except in a run from before they were left out.
    """

    model: keras.Model
    positions: np.ndarray
    settings: dict[str, Any]
    fitted: dict[str, Any]
    about: About
    history: History
    rows: Any = None


def write(folder: Path, run: MapRun, scene: Scene, kind: str, served: keras.Model) -> None:
    """The SavedModel is that of `served`, which may remember the rows."""
    about = run.about
    _write_coordinates(folder, run, points=to_output(run.positions, scene.space).numpy())
    contents.write_labels(folder, about.labels)
    if about.attributes is not None:
        _plain(about.attributes).to_parquet(folder / "columns.parquet")
    if run.rows is not None:
        kept_rows.write_apart(folder, run.rows)
    contents.write_pictures(folder, scene)
    contents.write_model(folder, run.model, run.history, about.labels, served)
    write_manifest(
        folder,
        kind=kind,
        settings=run.settings,
        input=about.report,
        fitted={name: np.asarray(value).tolist() for name, value in run.fitted.items()},
        history=run.history,
        recipe=about.recipe and vars(about.recipe),
        rows_checksum=about.checksum,
        keeps_rows=served is not run.model,
    )


def read(folder: Path, manifest: dict[str, Any], custom_objects: Any) -> MapRun:
    with on_host():
        model = contents.read_model(folder, manifest, custom_objects)
    with np.load(folder / "embedding.npz") as stored:
        positions = stored["positions"]
        names = contents.stored_names(stored, "ids")
        quality = {key.removeprefix(_QUALITY): stored[key] for key in stored if _QUALITY in key}
    has_columns = "columns.parquet" in manifest["checksums"]
    about = About(
        names=names,
        labels=contents.read_stored_labels(folder, manifest, len(positions)),
        attributes=pd.read_parquet(folder / "columns.parquet") if has_columns else None,
        recipe=Recipe(**manifest["recipe"]) if manifest.get("recipe") else None,
        report=manifest["input"],
        quality=quality,
        checksum=manifest.get("rows_checksum"),
    )
    fitted = {
        name: np.array(value, object) if isinstance(value, list) else value
        for name, value in manifest["fitted"].items()
    }
    return MapRun(
        model=model,
        positions=positions,
        settings=manifest["settings"],
        fitted=fitted,
        about=about,
        history=manifest["history"],
        rows=kept_rows.read(folder, manifest),
    )


def _write_coordinates(folder: Path, run: MapRun, points: np.ndarray) -> None:
    about = run.about
    arrays = {"points": points, "positions": run.positions}
    arrays |= {_QUALITY + name: values.astype("f4") for name, values in about.quality.items()}
    if about.names is not None:
        arrays |= contents.name_arrays("ids", about.names)
    contents.write_arrays(folder / "embedding.npz", arrays)
    frame = contents.axes_frame(points)
    if about.labels is not None:
        frame.insert(0, "label", about.labels.texts())
    frame.insert(0, "id", pd.Series(about.names or range(len(frame)), dtype=object))
    if about.attributes is not None and "novelty" in about.attributes:
        frame["novelty"] = about.attributes["novelty"]
    contents.write_csv(folder / "embedding.csv", frame)


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """Numbers stay, and all else becomes text, since Parquet takes one type for a column."""

    def plain(values: pd.Series) -> pd.Series:
        is_number = values.dtype.kind in "biuf"
        return values if is_number else values.astype(object).map(str, na_action="ignore")

    return pd.DataFrame({str(title): plain(values) for title, values in frame.items()})
