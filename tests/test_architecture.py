import ast
import re
from pathlib import Path

import pytest

import hypkeras as hk

ROOT = Path(__file__).parents[1]


def test_imports_point_only_down_the_documented_table():
    rows = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs/architecture.md").read_text())
    level = {name: at for at, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    for path in set((ROOT / "hypkeras").rglob("*.py")) - {ROOT / "hypkeras/__init__.py"}:
        own = path.relative_to(ROOT).with_suffix("").parts[1]
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("hypkeras"):
                for other in node.module.split(".")[1:2] or [one.name for one in node.names]:
                    assert other == own or level[other] > level[own], f"{path} imports {other}"


def test_each_package_says_which_group_it_is_in():
    for path in (ROOT / "hypkeras").glob("*/__init__.py"):
        group = ast.get_docstring(ast.parse(path.read_text())).split()[0]
        expected = ["Public."] if path.parent.name in hk.__all__ else ["Internal.", "One"]
        assert group in expected, path


@pytest.mark.parametrize("name", hk.__all__)
def test_every_public_name_is_in_the_api_page(name):
    listed = re.findall(r"`(\w+)`", (ROOT / "docs/api.md").read_text())
    assert {name, *getattr(getattr(hk, name), "__all__", [])} <= set(listed)
