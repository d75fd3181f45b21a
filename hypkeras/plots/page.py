"""The interactive page of a scene: one HTML file that needs no network."""

from __future__ import annotations

import base64
import html
import json
from importlib.resources import files
from string import Template

import numpy as np
from matplotlib.colors import to_hex

from hypkeras.plots.colours import Colouring
from hypkeras.plots.scene import Scene

_MOST_EDGES = 500_000
_MOST_POINTS = 200_000


class Page:
    """The interactive page of a `scene`. As the value of a notebook's cell, it shows inline.

    Attributes:
        html: The whole file.
    """

    def __init__(self, scene: Scene) -> None:
        self.html = _render(scene)

    def _repr_html_(self) -> str:
        # The frame walls the page off from the notebook's own scripts and styles.
        style, source = "width:100%;height:640px;border:0", html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'


def _render(scene: Scene) -> str:
    scene = scene.sample(_MOST_POINTS).off_the_rim()
    colouring, edges = Colouring.of(scene.labels, len(scene.tangent)), scene.edges(_MOST_EDGES)
    note = scene.note
    if len(edges) < scene.degree.sum() // 2:
        note += f" It holds {len(edges):,} of the {scene.degree.sum() // 2:,} edges."
    data = {
        "hyperbolic": scene.space.curved,
        "tangent": _packed(scene.tangent, "<f8"),
        "edges": _packed(edges, "<u4"),
        "codes": _packed(colouring.codes, "u1"),
        "palette": [to_hex(colour) for colour in colouring.palette],
        "key": colouring.key,
        "limits": colouring.limits,
        "names": None if scene.names is None else [str(name) for name in scene.names],
        "labels": None if scene.labels is None else scene.labels.texts().tolist(),
        "note": note,
    }
    source = files("hypkeras.plots")
    return Template(source.joinpath("page.html").read_text("utf-8")).substitute(
        # With no `<` left, no name can close the element that holds it.
        data=json.dumps(data).replace("<", "\\u003c"),
        script=source.joinpath("page.js").read_text("utf-8"),
    )


def _packed(array: np.ndarray, dtype: str) -> str:
    return base64.b64encode(array.astype(dtype).tobytes()).decode()
