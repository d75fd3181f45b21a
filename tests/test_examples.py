import re
import runpy
import shlex
import sys
from pathlib import Path

import keras
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

import hypkeras as hk

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def users_files(tmp_path):
    """Those that the pages take the reader to have."""
    cast = nx.relabel_nodes(nx.karate_club_graph(), {0: "alice", 1: "bob"})
    nx.to_pandas_edgelist(cast).to_csv(tmp_path / "edges.csv", index=False)
    parents = {"dog": "animal", "cat": "animal", "beagle": "dog", "pug": "dog", "manx": "cat"}
    taxonomy = pd.DataFrame(parents.items(), columns=["child", "parent"])
    taxonomy.to_csv(tmp_path / "taxonomy.csv", index=False)
    names = pd.Index([*parents, "animal", "collie"], name="name")
    vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(7, 4)), names).add_prefix("x")
    vectors[:-1].to_csv(tmp_path / "vectors.csv")
    vectors[-1:].to_csv(tmp_path / "new_vectors.csv")
    wine = load_wine(as_frame=True).frame
    wine.to_csv(tmp_path / "table.csv", index=False)
    wine[::20].assign(alcohol=15.5).to_csv(tmp_path / "more_wine.csv", index=False)


@pytest.fixture
def recipe(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_module(f"training.{name}", run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_lead_somewhere(page, users_files, command):
    text = page.read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.S)), {})
    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "make":
            assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text(), line
        else:
            assert program == "hypkeras", line
            command(shlex.join(arguments))
    for link in re.findall(r"\]\(([\w./]+)[#)]", text):
        assert (page.parent / link).exists(), link


def test_the_taxonomy_recipes(recipe):
    assert "viola da gamba: [('bowed'" in recipe("taxonomy", "run")
    assert "viola da gamba" in hk.load("run").nodes
    first, last = map(float, re.findall(r"\d+\.\d+", recipe("table_in_a_model", "run")))
    assert last < first


def test_the_class_hierarchy_recipe(recipe):
    said = recipe("class_hierarchy", "--epochs", 8)
    assert float(re.search(r"PolarPrototypes: accuracy ([\d.]+);", said)[1]) > 0.85


def test_the_digits_recipe(recipe):
    recipe("digits", "run")
    assert keras.saving.load_model("run/model.keras").points.std() > 5
