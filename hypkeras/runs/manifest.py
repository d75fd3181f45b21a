"""`run.json`: what a run is, how it was made, and whether its files are intact."""

import json
import platform
import zlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

import keras
import numba
import numpy as np
import scipy
import tensorflow as tf

FORMAT_VERSION = 2
MANIFEST = "run.json"
LOADED = (
    *("embedding.npz", "model.keras", "encoder.keras", "rows.npz"),
    *("graph.npz", "labels.npz", "attributes.json", "columns.parquet"),
)
_FIELDS = {"kind": str, "settings": dict, "input": dict, "history": list, "checksums": dict}


def write_manifest(folder: Path, kind: str, **fields: Any) -> None:
    """Call this last, as it takes the checksums of the other files."""
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        **fields,
        "versions": _versions(),
        "checksums": {name: file_checksum(folder / name) for name in files if name in LOADED},
        "files": files,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest of a run that this version can open, and whose files are as written."""
    if not (folder / MANIFEST).is_file():
        unfinished = Path(f"{folder}.partial").is_dir()
        hint = " It is unfinished: repeat its command with --resume." * unfinished
        raise FileNotFoundError(f"{folder} is not a run folder: it has no {MANIFEST}.{hint}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        newer = manifest["format_version"] > FORMAT_VERSION
    except ValueError, KeyError, TypeError:
        raise damaged(folder, f"{MANIFEST} cannot be read") from None
    if newer:
        raise ValueError(
            f"The run {folder} has format version {manifest['format_version']}, which is newer "
            f"than the {FORMAT_VERSION} that this hypkeras reads. Upgrade hypkeras."
        )
    for name, kind in _FIELDS.items():
        if not isinstance(manifest.get(name), kind):
            raise damaged(folder, f"{MANIFEST} lacks {name!r}")
    for name in ("embedding.npz", "model.keras", *set(LOADED) & set(manifest["checksums"])):
        expected = manifest["checksums"].get(name)
        if not (folder / name).is_file() or file_checksum(folder / name) != expected:
            raise damaged(folder, f"{name} is missing or has changed")
    return manifest


def damaged(folder: Path, reason: str) -> ValueError:
    return ValueError(f"The run {folder} is damaged: {reason}.")


def _versions() -> dict[str, str]:
    # A module knows its version whichever distribution brought it, as `tensorflow-cpu` may have.
    libraries = {module.__name__: module.__version__ for module in (keras, tf, np, scipy, numba)}
    return {"python": platform.python_version(), "hypkeras": version("hypkeras"), **libraries}


def file_checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
