"""The cores and the memory that this process may use, which in a container are not the host's."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import joblib
import numba
import psutil

# Where versions 2 and 1 of Linux's control groups keep their tree, and a group's limit in it.
_MEMORY_LIMITS = {
    "sys/fs/cgroup": "memory.max",
    "sys/fs/cgroup/memory": "memory.limit_in_bytes",
}
_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3  # from glibc's malloc.h
_THREAD_HEAP_BYTES = 64 << 20


@cache
def reuse_freed_memory() -> None:
    """Have glibc keep one spare heap, for the rest of the process.

    Otherwise it may hand each step's arrays back to the system, and fetching them again page by
    page takes as long as the step.
    """
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_M_TOP_PAD, _THREAD_HEAP_BYTES)
        library.mallopt(_M_MMAP_THRESHOLD, _THREAD_HEAP_BYTES // 2)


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
