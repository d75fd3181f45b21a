"""Which files in a run folder the run wrote. Any other is the user's, and is never replaced."""

import json
from pathlib import Path, PurePosixPath

from hypkeras.runs.manifest import LOADED, MANIFEST, file_checksum

# What any run may write. A run of format version 1 has no list of its own.
_WRITTEN = (
    MANIFEST,
    *LOADED,
    *("embedding.csv", "embedding.png", "embedding.html"),
    *("logs/names.tsv", "logs/points.tsv", "logs/projector_config.pbtxt"),
    *("saved_model/saved_model.pb", "saved_model/fingerprint.pb"),
    *(
        "saved_model/variables/variables.index",
        "saved_model/variables/variables.data-00000-of-00001",
    ),
)
_EVENTS = "logs/events.out.tfevents.*"
_LITTER = ".DS_Store", "Thumbs.db", "desktop.ini"


def entries(folder: Path) -> list[Path]:
    """Other than those that a file manager leaves behind."""
    return [one for one in folder.iterdir() if one.name not in _LITTER and one.name[:2] != "._"]


def users_files(run: Path) -> list[Path]:
    """Relative to the `run`. A folder that the run did not make counts as one."""
    try:
        manifest = json.loads((run / MANIFEST).read_bytes())
        checksums, listed = dict(manifest["checksums"]), manifest.get("files")
    except OSError, ValueError, KeyError, TypeError:
        checksums, listed = None, None

    def is_own(name: str) -> bool:
        if name in LOADED and checksums is not None:
            return name in checksums and checksums[name] == file_checksum(run / name)
        if listed is None:
            return name in _WRITTEN or PurePosixPath(name).match(_EVENTS)
        return name in listed or name == MANIFEST

    own_folders = {"logs", "saved_model", "saved_model/variables", "saved_model/assets"}
    found, waiting = [], list(run.iterdir())
    while waiting:
        path = waiting.pop()
        name = path.relative_to(run).as_posix()
        if name in own_folders and path.is_dir() and not path.is_symlink():
            waiting += path.iterdir()
        elif path.is_symlink() or path.is_dir() or not is_own(name):
            found.append(Path(name))
    return found


def check_no_clash(run: Path) -> None:
    for path in users_files(run):
        if path.as_posix() in (*_WRITTEN, "logs", "saved_model"):
            raise FileExistsError(
                f"{run / path} is not as the earlier run wrote it, and a new run may need that "
                "name. Move it, or choose another folder."
            )
