import re
import runpy
import sys
from pathlib import Path

import keras
import pytest

import hypkeras as hk

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def recipe(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_module(f"training.{name}", run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_lead_somewhere(page):
    text = page.read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.S)), {})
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
