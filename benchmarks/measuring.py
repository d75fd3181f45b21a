"""Clocks, new processes and tables."""

import json
import os
import subprocess
import sys
import time

import numpy as np


def timed(function, *arguments, **options):
    began = time.perf_counter()
    result = function(*arguments, **options)
    return result, time.perf_counter() - began


def process(*arguments, **environment):
    """What a new Python process prints, its seconds, and its peak memory in GB."""
    done, seconds = timed(
        subprocess.run,
        [sys.executable, "-m", "benchmarks.peak", *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr[-2000:])
    *printed, peak = done.stdout.splitlines()
    return printed, seconds, float(peak)


def apart(function, *arguments, **environment):
    """Call a function of this package in a new process. It returns what JSON can hold."""
    call = function.__module__, function.__name__, json.dumps(arguments)
    printed, *cost = process("benchmarks.call", *call, **environment)
    return json.loads(printed[-1]), *cost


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
