"""Containers, other systems and other installations than the one that the tests run on."""

import os
import pathlib
import subprocess
import sys
from importlib import metadata

import joblib
import numba
import pytest

import hypkeras as hk
from hypkeras.basics import checks, machine, threads
from hypkeras.basics.threads import kernel


@pytest.mark.parametrize(
    "files",
    [
        {"proc/self/cgroup": "0::/", "sys/fs/cgroup/memory.max": "1000\n"},
        {
            "proc/self/cgroup": "0::/pod/job",
            "sys/fs/cgroup/pod/job/memory.max": "max\n",
            "sys/fs/cgroup/pod/memory.max": "1000\n",
        },
        {"proc/self/cgroup": "4:memory:/a", "sys/fs/cgroup/memory/memory.limit_in_bytes": "1000"},
    ],
)
def test_a_containers_memory_limit_counts(files, tmp_path):
    assert machine.usable_memory(tmp_path) > 1000
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert machine.usable_memory(tmp_path) == 1000


def test_requests_are_held_to_that_limit_and_threads_to_the_quota(karate, monkeypatch):
    monkeypatch.setattr(checks, "usable_memory", lambda: 1000)
    with pytest.raises(MemoryError, match="not enough memory"):
        hk.embed_graph(karate, verbose=0)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 64)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 3)
    assert machine.usable_cores() == 3


def test_a_loop_compiles_where_no_cache_can_be_written():
    namespace = {}
    # numba finds no folder for the cache of code that has no file, as when none is writable.
    exec("def double(x): return 2 * x", namespace)
    with pytest.raises(RuntimeError, match="no locator available"):
        numba.njit(namespace["double"], cache=True)
    assert threads.kernel(namespace["double"])(4) == 8


def test_another_backend_is_named_with_its_setting():
    environment = os.environ | {"KERAS_BACKEND": "torch"}
    command = [sys.executable, "-c", "import hypkeras"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "set to 'torch'. Set the environment variable KERAS_BACKEND=tensorflow" in done.stderr


def test_saving_needs_neither_is_mount_nor_a_distribution_called_tensorflow(
    club, tmp_path, monkeypatch
):
    def as_on_windows(_):
        raise NotImplementedError

    def without_tensorflow(name):
        if name == "tensorflow":
            raise metadata.PackageNotFoundError(name)
        return found(name)

    found = metadata.distribution
    monkeypatch.setattr(pathlib.Path, "is_mount", as_on_windows)
    monkeypatch.setattr(metadata, "distribution", without_tensorflow)
    club.save(tmp_path / "run")
    assert hk.load(tmp_path / "run").nodes == club.nodes


def test_logging_is_left_for_the_user_to_set_up(python, tmp_path):
    script = """
import logging, sys, hypkeras as hk
hk.embed_graph([(0, 1), (1, 2)], dim=3, epochs=1, verbose=0).save("run")
hk.load("run").nearest(0)
logging.basicConfig(stream=sys.stdout, format="mine: %(message)s")
logging.warning("hello")
"""
    assert python("-c", script, cwd=tmp_path) == "mine: hello\n"


def test_the_variants_of_a_compiled_loop_have_names_of_their_own():
    # With one name, those that two processes had cached would crash whichever loaded both.
    def variant(factor):
        return kernel(lambda number: factor * number)

    assert variant(2).__qualname__ != variant(3).__qualname__
