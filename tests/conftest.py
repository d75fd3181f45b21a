import gc
import gzip
import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import keras
import networkx as nx
import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs

import hypkeras as hk
from benchmarks import inputs
from hypkeras_cli.main import main

# Tracing makes much garbage, and each full collection would look through all that was imported.
gc.freeze()


@pytest.fixture(scope="session")
def shared():
    if not inputs.GRAPHS.exists():
        pytest.skip(f"needs the public data sets in {inputs.GRAPHS.parent}")
    return inputs


@pytest.fixture(scope="session")
def referee():
    """An independent implementation of the quality measures."""
    if not (path := inputs.SHARED / "referee.py").exists():
        pytest.skip(f"needs {path}")
    return SimpleNamespace(**runpy.run_path(str(path)))


@pytest.fixture(scope="session")
def karate():
    return hk.as_graph(nx.karate_club_graph())


@pytest.fixture(scope="session")
def club(karate):
    return hk.embed_graph(karate, labels="club", verbose=0)


@pytest.fixture(scope="session")
def parents():
    """(child, parent) in a ternary tree of 121 nodes, each named by its path from `n`."""
    names, edges = ["n"], []
    for _ in range(4):
        names = [name + letter for name in names for letter in "abc"]
        edges += [(name, name[:-1]) for name in names]
    return edges


@pytest.fixture(scope="session")
def two_parents(parents):
    """That tree with a second parent for a third of the leaves, which a tree's start ignores."""
    uncle = {"a": "c", "b": "a", "c": "b"}
    leaves = [child for child, _ in parents if len(child) == 5 and child.endswith("a")]
    return parents + [(leaf, leaf[:3] + uncle[leaf[3]]) for leaf in leaves]


@pytest.fixture(scope="session")
def taxonomy(parents):
    return hk.embed_graph(parents, dim=5, method="edges", closure=True, verbose=0)


@pytest.fixture(scope="session")
def blobs():
    rows, classes = make_blobs(300, 8, centers=4, random_state=0)
    return rows.astype(np.float32), classes


@pytest.fixture(scope="session")
def digits():
    return load_digits(return_X_y=True)


@pytest.fixture(scope="session")
def flat_map(blobs):
    return hk.TSNE(random_state=0).fit(blobs[0])


@pytest.fixture(scope="session")
def disk_map(blobs):
    return hk.TSNE(geometry="hyperbolic", random_state=0).fit(blobs[0])


@pytest.fixture(scope="session")
def parametric(blobs):
    return hk.ParametricTSNE(random_state=0).fit(blobs[0])


@pytest.fixture
def read(tmp_path):
    """Reads a graph, or with another `reader` anything else, from the text of a file."""

    def from_text(text, name="file", reader=hk.read_graph, **options):
        data = text.encode() if isinstance(text, str) else text
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return reader(tmp_path / name, **options)

    return from_text


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(shlex.split(line)) == status, capsys.readouterr().err
        return capsys.readouterr()

    return run


@pytest.fixture
def restored_policy():
    yield
    keras.config.set_dtype_policy("float32")


@pytest.fixture(scope="session")
def python():
    """Runs Python in a new process, and returns what it printed."""

    def run(*arguments, cwd=Path(__file__).parents[1], **environment):
        command, environment = [sys.executable, *map(str, arguments)], os.environ | environment
        done = subprocess.run(
            command, capture_output=True, text=True, cwd=cwd, env=environment, timeout=240
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    return run
