"""Clocks, new processes and tables."""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

# gensim and tsne-h2pack have no build for our Python, so the peers have their own environment.
PEERS_PYTHON = Path(__file__).parents[1] / ".venv-peers/bin/python"


def timed(function, *arguments, **options):
    began = time.perf_counter()
    result = function(*arguments, **options)
    return result, time.perf_counter() - began


def fastest(calls, function, *arguments):
    """The `timed` result of the fastest of some calls."""
    return min((timed(function, *arguments) for _ in range(calls)), key=lambda result: result[1])


def process(*arguments, python=sys.executable, **environment):
    """The seconds that a module takes in a new process, and its peak memory in GB."""
    done, seconds = timed(
        subprocess.run,
        [python, "-m", "benchmarks.peak", *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr[-2000:])
    return seconds, float(done.stdout.splitlines()[-1])


def apart(function, *arguments, **options):
    """The result of a function of this package in a new `process`, and what that cost."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "call"
        path.write_bytes(pickle.dumps((function, arguments)))
        cost = process("benchmarks.call", path, **options)
        return pickle.loads(path.read_bytes()), *cost


def by_peer(function, *arguments):
    return apart(function, *arguments, python=PEERS_PYTHON)[0]


def mean(scores):
    return {name: float(np.mean([one[name] for one in scores])) for name in scores[0]}


def row(*cells):
    """A line of a Markdown table, with three or four digits to a number."""
    shown = (f"{cell:#.4g}".rstrip(".") if isinstance(cell, float) else cell for cell in cells)
    print("|", " | ".join(map(str, shown)), "|", flush=True)


def table(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))
