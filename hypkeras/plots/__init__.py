"""Pictures and pages."""

from hypkeras.plots.picture import draw
from hypkeras.plots.scene import Scene

__all__ = ["Scene", "draw"]
