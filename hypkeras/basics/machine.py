"""The cores and the memory that this process may use, which in a container are not the host's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import joblib
import numba
import psutil

# Where versions 2 and 1 of Linux's control groups keep their tree, and a group's limit in it.
_MEMORY_LIMITS = {
    "sys/fs/cgroup": "memory.max",
    "sys/fs/cgroup/memory": "memory.limit_in_bytes",
}


def usable_cores() -> int:
    """The fewest that the affinity mask, a container's quota and `NUMBA_NUM_THREADS` allow."""
    return min(joblib.cpu_count(), numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def usable_memory(root: Path = Path("/")) -> int:
    """In bytes: the machine's, or the lowest limit of the control groups under `root`."""
    limits = [psutil.virtual_memory().total]
    for group in _control_groups(root):
        for tree, name in _MEMORY_LIMITS.items():
            with suppress(OSError, ValueError):  # no such group, or the word "max"
                limits.append(int((root / tree / group / name).read_text()))
    return min(limits)


def _control_groups(root: Path) -> Iterator[PurePosixPath]:
    """This process's groups and all those above them, whose limits hold too."""
    with suppress(OSError):  # only Linux has them
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            group = PurePosixPath(line.split(":", maxsplit=2)[-1].lstrip("/"))
            yield from (group, *group.parents)
