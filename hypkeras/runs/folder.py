"""Putting a folder or a file in place whole, or not at all.

A run is built in `RUN.partial`, beside its checkpoints, and renamed to `RUN` when it is complete.
"""

import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
import tensorflow as tf

from hypkeras.callbacks import Checkpoint, DivergenceError
from hypkeras.runs.manifest import MANIFEST
from hypkeras.runs.ownership import check_no_clash, entries, users_files

_DRAFT_ENTRIES = {"run", "checkpoints", "lock", "earlier"}


@dataclass
class Draft:
    """The working folder of a run that is not finished yet."""

    root: Path

    @property
    def name(self) -> str:
        """That of the finished run."""
        return self.root.stem

    @property
    def folder(self) -> Path:
        return self.root / "run"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    @property
    def checkpoints(self) -> Path:
        return self.root / "checkpoints"

    @property
    def resumable(self) -> bool:
        return Checkpoint(self.checkpoints).path.exists()

    def clear(self, keep_progress: bool) -> None:
        if keep_progress:
            doomed = [entry for entry in self.folder.glob("*") if entry != self.logs]
        else:
            doomed = [entry for entry in self.root.iterdir() if entry.name != "lock"]
        for entry in doomed:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


@contextmanager
def writing(
    path: str | os.PathLike, overwrite: bool = False, resume: bool = False
) -> Iterator[Draft]:
    """A draft that becomes `path` if the block ends well. Every refusal comes before the block."""
    target = Path(path).resolve()
    with _locked(target) as draft:
        _recover(draft, target)
        _check_target(target, overwrite)
        if draft.resumable and not (resume or overwrite):
            raise FileExistsError(
                f"{draft.root} holds an unfinished run. Go on with --resume, or start afresh with "
                "--overwrite (`overwrite=True` in Python)."
            )
        if resume and not draft.resumable:
            warnings.warn("There is no checkpoint, so training starts afresh.", stacklevel=3)
        draft.clear(keep_progress=resume and draft.resumable)
        draft.folder.mkdir(exist_ok=True)
        if target.exists():  # a private folder stays so, and is so meanwhile
            shutil.copymode(target, draft.root)
            shutil.copymode(target, draft.folder)
        try:
            yield draft
            _check_target(target, overwrite)
        except BaseException as error:
            # A job that diverged would only do so again.
            draft.clear(draft.resumable and (resume or not isinstance(error, DivergenceError)))
            if isinstance(error, tf.errors.OpError) and "No space left" in error.message:
                raise OSError(f"There is no space left on the disk of {target}.") from error
            raise
        _publish(draft, target)


@contextmanager
def _locked(target: Path) -> Iterator[Draft]:
    root = target.with_name(f"{target.name}.partial")
    root.mkdir(parents=True, exist_ok=True)
    if {entry.name for entry in entries(root)} - _DRAFT_ENTRIES:
        raise FileExistsError(f"{root} is needed to build the run in, but holds other files.")
    try:
        lock = filelock.FileLock(root / "lock").acquire(blocking=False)
    except filelock.Timeout:
        raise FileExistsError(f"Another process is writing {target}.") from None
    try:
        with lock:
            yield Draft(root)
    finally:
        if all(entry.name == "lock" for entry in entries(root)):
            shutil.rmtree(root)


def _check_target(target: Path, overwrite: bool) -> None:
    if target == Path.cwd() or os.path.ismount(target):
        raise ValueError(f"A run takes the place of its folder, so name a new one inside {target}.")
    if not target.exists() or (target.is_dir() and not entries(target)):
        return
    if not ((target / MANIFEST).is_file() and (target / "embedding.npz").is_file()):
        raise FileExistsError(f"{target} exists and is not a run, so it will not be replaced.")
    check_free(target, overwrite)
    check_no_clash(target)


def _publish(draft: Draft, target: Path) -> None:
    for file in draft.folder.rglob("*"):
        if file.is_file():
            with file.open("rb+") as opened:
                os.fsync(opened)
    if target.exists():
        target.rename(draft.root / "earlier")
    try:
        draft.folder.rename(target)
    finally:
        _recover(draft, target)
    draft.clear(keep_progress=False)


def _recover(draft: Draft, target: Path) -> None:
    """Undo or finish a replacement: the earlier run goes back, or hands over the user's files."""
    earlier = draft.root / "earlier"
    if earlier.exists() and not target.exists():
        earlier.rename(target)
    elif earlier.exists():
        for path in users_files(earlier):
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            (earlier / path).rename(target / path)
        shutil.rmtree(earlier)


def check_free(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise FileExistsError(
            f"{path} already exists. Choose another name, or give --overwrite "
            "(`overwrite=True` in Python)."
        )


def replace_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        (draft := Path(folder) / path.name).write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
