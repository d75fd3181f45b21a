"""Pictures and pages."""

from hypkeras.plots.page import Page
from hypkeras.plots.picture import draw
from hypkeras.plots.scene import Scene

__all__ = ["Page", "Scene", "draw"]
