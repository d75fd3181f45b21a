"""The interactive page of a scene: one HTML file that needs no network."""

import base64
import html
import json
from importlib.resources import files
from string import Template

from hypkeras.plots.page_data import page_data
from hypkeras.plots.scene import Scene

_FOLDER = files("hypkeras.plots") / "explorer"


class Page:
    """The interactive page of a `scene`. As the value of a notebook's cell, it shows inline.

    Attributes:
        html: The whole file.
    """

    def __init__(self, scene: Scene) -> None:
        self.html = Template((_FOLDER / "index.html").read_text("utf-8")).substitute(
            title=html.escape(scene.title or "Embedding"),
            style=(_FOLDER / "style.css").read_text("utf-8"),
            # With no `<` left, no name can close the element that holds it.
            data=json.dumps(page_data(scene), separators=(",", ":")).replace("<", "\\u003c"),
            modules=json.dumps({"imports": _modules()}),
        )

    def _repr_html_(self) -> str:
        # The frame walls the page off from the notebook's own scripts and styles.
        return (
            '<iframe sandbox="allow-scripts allow-downloads" style="width:100%;height:640px;'
            f'border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )


def _modules() -> dict[str, str]:
    """Each script as an address that holds it, so that they import one another with no bundler."""
    scripts = sorted((one for one in _FOLDER.iterdir() if one.name.endswith(".js")), key=str)
    encoded = {script.name: base64.b64encode(script.read_bytes()).decode() for script in scripts}
    return {
        f"explorer/{name}": f"data:text/javascript;base64,{code}" for name, code in encoded.items()
    }
