import inspect
import re
import textwrap

import keras
import networkx as nx
import numpy as np
import pytest

import hypkeras as hk

MAIN = (
    "embed_graph GraphEmbedding Graph TSNE ParametricTSNE load evaluate layers.PolarEmbedding "
    "losses.KLDivergence affinities.affinities initializers.Communities geometry.distance "
    "models.PolarSkipGram models.WalkModel models.EdgeModel models.TSNEModel "
    "models.LinkModel models.ParametricTSNEModel models.FeatureModel "
    "layers.ToPolar layers.PolarPooling layers.NodeLookup"
)
ONE_CALL_CLASSES = hk.Graph, hk.GraphEmbedding, hk.TSNE, hk.ParametricTSNE


def public_objects():
    for name in hk.__all__:
        value = getattr(hk, name)
        if inspect.ismodule(value):
            yield from ((f"{name}.{inner}", getattr(value, inner)) for inner in value.__all__)
        else:
            yield name, value
    for kind in ONE_CALL_CLASSES:
        for name, method in inspect.getmembers(kind, inspect.isroutine):
            if not name.startswith("_") and method.__module__.startswith("hypkeras"):
                yield f"{kind.__name__}.{name}", method


PUBLIC = dict(public_objects())


def own_arguments(value):
    function = value.__init__ if inspect.isclass(value) else value
    if not getattr(function, "__module__", "").startswith("hypkeras"):
        return []
    parameters = inspect.signature(function).parameters.values()
    named = [
        one.name for one in parameters if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)
    ]
    return [name for name in named if name != "self"]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_gives_every_argument(name):
    text = (inspect.getdoc(PUBLIC[name]) or "").split("Example:")[0]
    entries = re.findall(r"(?m)^    ([\w, ]+):", text)
    described = {*re.findall(r"`(\w+)`", text), *re.findall(r"\w+", " ".join(entries))}
    assert set(own_arguments(PUBLIC[name])) <= described


@pytest.mark.parametrize("name", MAIN.split())
def test_a_main_names_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?) *```", PUBLIC[name].__doc__, re.S)
    exec(textwrap.dedent(example), {"hk": hk, "keras": keras, "np": np, "nx": nx})
