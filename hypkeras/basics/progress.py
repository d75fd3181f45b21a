"""Progress of the long stages around training, for those that take more than a moment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Thread

from tqdm.auto import tqdm

_QUIET_SECONDS = 2.0
_SECONDS_A_TICK = 0.5
_bar: ContextVar[tqdm | None] = ContextVar("bar", default=None)


@contextmanager
def stage(title: str, verbose: int = 1) -> Iterator[None]:
    """Show a running clock, and the share that is done once the work calls `counting`."""
    if not verbose:
        yield
        return
    has_ended = Event()

    def tick() -> None:
        while not has_ended.wait(_SECONDS_A_TICK):
            bar.update(0)

    clock = "{desc}: {elapsed}"
    with tqdm(desc=title, bar_format=clock, delay=_QUIET_SECONDS, miniters=0) as bar, _bar.set(bar):
        ticker = Thread(target=tick, daemon=True)
        ticker.start()
        try:
            yield
        finally:
            has_ended.set()
            ticker.join()


def counting(parts: int) -> Callable[[], object]:
    """What to call, from any thread, as each of the `parts` of the current stage's work ends."""
    bar = _bar.get()
    if bar is None:
        return lambda: None
    bar.n, bar.total, bar.bar_format = 0, parts, "{l_bar}{bar}| {elapsed}"
    return bar.update
