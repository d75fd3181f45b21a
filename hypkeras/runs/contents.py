"""The files that graph runs and map runs have in common."""

import codecs
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import scipy.sparse as sp
from packaging.version import Version

from hypkeras.basics.checks import check_memory
from hypkeras.basics.keras_workarounds import quietly
from hypkeras.basics.labels import Labels
from hypkeras.callbacks import EmbeddingBoard
from hypkeras.plots import Page, Scene, draw
from hypkeras.plots.canvas import render
from hypkeras.runs.fitting import History


def name_arrays(key: str, names: Sequence[Any]) -> dict[str, Any]:
    """Names without pickles: integers, or text with a mark on any that are integers."""
    integer = np.array([type(name) is int for name in names])
    if integer.all() and max(map(abs, names)) < 2**63:
        return {key: np.array(names, np.int64)}
    texts = [str(name) for name in names]
    longest = max(map(len, texts))
    check_memory(4 * longest * len(texts), f"{len(texts):,} names of up to {longest:,} letters")
    return {key: np.array(texts), **({f"{key}_are_integers": integer} if integer.any() else {})}


def stored_names(stored: Mapping[str, np.ndarray], key: str) -> list[Any] | None:
    if key not in stored:
        return None
    names = stored[key].tolist()
    for row in np.flatnonzero(stored.get(f"{key}_are_integers", [])):
        names[row] = int(names[row])
    return names


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    if pickled := [name for name, array in arrays.items() if array.dtype.hasobject]:
        raise ValueError(f"A run holds only numbers and text, and its {pickled[0]} are neither.")
    np.savez(path, **arrays)


def axes_frame(coordinates: np.ndarray) -> pd.DataFrame:
    dim = coordinates.shape[1]
    titles = list("xyz"[:dim]) if dim <= 3 else [f"x{axis + 1}" for axis in range(dim)]
    return pd.DataFrame(coordinates, columns=titles)


def as_text(cell: Any) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky or str(cell).startswith(("\t", "\r")) else str(cell)


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    columns = {
        title: pa.array(values)
        if values.dtype.kind in "iuf"
        else list(map(as_text, values.tolist()))
        for title, values in frame.items()
    }
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
        pyarrow.csv.write_csv(pa.table(columns), file)


def write_labels(folder: Path, labels: Labels | None) -> None:
    if labels is not None:
        rows, columns = labels.members.nonzero()
        arrays = {"classes": labels.classes, "rows": rows, "columns": columns}
        write_arrays(folder / "labels.npz", arrays)


def read_stored_labels(folder: Path, manifest: dict[str, Any], count: int) -> Labels | None:
    if "labels.npz" not in manifest["checksums"]:
        return None
    with np.load(folder / "labels.npz") as stored:
        classes, at = stored["classes"], (stored["rows"], stored["columns"])
    return Labels(classes, sp.csr_array((np.ones(len(at[0]), bool), at), (count, len(classes))))


def write_pictures(folder: Path, scene: Scene) -> None:
    (folder / "embedding.png").write_bytes(render(draw(scene)))
    (folder / "embedding.html").write_text(Page(scene).html, encoding="utf-8")


def write_model(
    folder: Path, model: keras.Model, history: History, labels: Labels | None, served: keras.Model
) -> None:
    """The Keras file, the SavedModel of `served`, and logs unless training wrote them here."""
    model.save(folder / "model.keras")
    served.export(folder / "saved_model")
    if not (folder / "logs").exists():
        EmbeddingBoard(folder / "logs", labels).replay(model, history)


def read_model(
    folder: Path, manifest: dict[str, Any], custom_objects: Any, name: str = "model.keras"
) -> keras.Model:
    """From a run whose checksums hold, so that a failure is never the file's fault."""
    # An absolute path cannot be taken for the address of a model to download.
    path = (folder / name).resolve()
    try:
        with quietly():
            return keras.saving.load_model(path, custom_objects=custom_objects, safe_mode=True)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The run {folder} is intact, but Keras cannot rebuild its model. "
            f"{_remedy(error, manifest)}"
        ) from error


def _remedy(error: BaseException, manifest: dict[str, Any]) -> str:
    while error.__context__ is not None and str(error.__context__) in str(error):
        error = error.__context__
    cause = str(error).split(". ")[0].splitlines()[0]
    if cause.startswith("Could not locate"):
        return f"{cause}. Register it, or give it to `load` in `custom_objects`."
    if "lambda" in cause:
        return (
            "It holds the code of a Python lambda, which is never run from a file. Use its "
            "saved_model folder, or train with a named function and give that in `custom_objects`."
        )
    written_by = manifest["versions"]["keras"]
    if Version(written_by) > Version(keras.__version__):
        return f"Keras {written_by} wrote it, and this is {keras.__version__}. Upgrade Keras."
    return f"{cause}."
