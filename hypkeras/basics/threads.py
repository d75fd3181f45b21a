"""Spreading loops over the cores, in pieces whose results do not depend on the thread count."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any

import numba
from threadpoolctl import ThreadpoolController

from hypkeras.basics.machine import usable_cores

CORES = usable_cores()


def kernel(function: Callable | None = None, **options: Any) -> Any:
    """Compile a loop with numba, as a decorator with or without `options`."""
    if function is None:
        return partial(kernel, **options)
    # Plain loops that release the interpreter compile in a fraction of the time that numba's own
    # parallel ones take, and bring no second thread pool to fight with TensorFlow's.
    options = {"nogil": True, "fastmath": True, "error_model": "numpy", **options}
    # numba tells a loop's variants apart by a counter, which is the same in every process. Two that
    # were cached by different processes would then clash, unless their names differ.
    constants = [cell.cell_contents for cell in function.__closure__ or ()]
    function.__qualname__ += "".join(f"_{one}" for one in constants if isinstance(one, int))
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # no folder for the cache can be written, so each process compiles
        return numba.njit(function, **options)


def run_all[Result](
    tasks: Iterable[Callable[[], Result]], threads: int | None = None
) -> list[Result]:
    """Run the tasks on `threads` threads, this one included; by default on `CORES`."""
    waiting = list(enumerate(tasks))[::-1]
    results: list[Any] = [None] * len(waiting)

    def work() -> None:
        try:
            while True:
                try:
                    index, task = waiting.pop()
                except IndexError:
                    return
                results[index] = task()
        finally:
            waiting.clear()  # after an error or Ctrl-C, the others stop too

    count = min(threads or CORES, len(waiting))
    helpers = [_pool().submit(work) for _ in range(count - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


def pieces(count: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, count)) for first in range(0, count, max(size, 1))]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max_workers=256, thread_name_prefix="hypkeras")


def single_threaded_blas() -> AbstractContextManager:
    """For tasks that multiply matrices, which would else each ask for every core."""
    return _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
