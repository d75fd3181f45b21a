"""Public. Pictures and pages."""

from hypkeras.plots.distortion import draw_distortion
from hypkeras.plots.page import Page
from hypkeras.plots.picture import draw
from hypkeras.plots.scene import Scene

__all__ = ["Page", "Scene", "draw", "draw_distortion"]
