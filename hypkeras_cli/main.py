"""Parse the arguments, import the library quietly, and turn its errors into one line."""

import importlib
import os
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType

from hypkeras_cli.arguments import build_parser

_MOMENT = 0.01  # seconds, in which a finaliser ends


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    try:
        commands = _import_quietly("hypkeras_cli.commands")
        with warnings.catch_warnings(), _never_losing_ctrl_c():
            warnings.showwarning = lambda message, *_: print(f"Note: {message}", file=sys.stderr)  # type: ignore[assignment]
            warnings.simplefilter("ignore", commands.SkippedRowsWarning)  # "Read ..." says it
            getattr(commands, arguments.command.replace("-", "_"))(arguments)
    except BrokenPipeError:  # as when the output goes to `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, MemoryError) as error:
        print(f"hypkeras: error: {error or 'out of memory'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        hint = " Add --resume to go on from the last checkpoint." * hasattr(arguments, "resume")
        print(f"\nhypkeras: interrupted.{hint}", file=sys.stderr)
        return 130
    return 0


@contextmanager
def _never_losing_ctrl_c() -> Iterator[None]:
    """Python drops one that lands in a finaliser, of which TensorFlow and HDF5 run many."""
    usual = sys.unraisablehook

    def hook(lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(_MOMENT, signal.raise_signal, [signal.SIGINT]).start()
        else:
            usual(lost)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = usual


def _import_quietly(name: str) -> ModuleType:
    """TensorFlow writes to the error stream as it loads, before it reads its own log level."""
    import joblib  # only now, so that `--help` need not wait for it

    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ["KERAS_BACKEND"] = "tensorflow"
    # TensorFlow would start a thread for each of the host's cores, whatever a container allows.
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(joblib.cpu_count()))
    stream = os.dup(2)
    with tempfile.TemporaryFile() as sink:
        os.dup2(sink.fileno(), 2)
        try:
            module = importlib.import_module(name)
            tensorflow = importlib.import_module("tensorflow")
            tensorflow.get_logger().setLevel("ERROR")
            return module
        finally:
            os.dup2(stream, 2)
            os.close(stream)
