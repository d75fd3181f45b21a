"""The still picture of a scene: the Poincaré disk, or a flat map."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.patheffects import withStroke

from hypkeras import geometry
from hypkeras.plots.canvas import blank_axes, draw_points
from hypkeras.plots.colours import Colouring, plain
from hypkeras.plots.fonts import give_fonts
from hypkeras.plots.scene import Scene

_MOST_EDGES = 8_000


def draw(
    scene: Scene,
    axes: Axes | None = None,
    title: str | None = None,
    hubs: int = 10,
    key_title: str | None = None,
) -> Figure:
    """Draw points coloured by label, with edges as geodesics.

    Args:
        scene: What to draw, as from an embedding's or a map's `scene()`.
        axes: Where to draw; by default on a new figure.
        title: Above the picture.
        hubs: How many of the best-linked nodes to name.
        key_title: Above the legend or colour bar.
    """
    scene, axes = scene.off_the_rim(), blank_axes(axes, title)
    edges = scene.edges(_MOST_EDGES)
    if scene.space.curved:
        points = geometry.from_tangent(scene.tangent.astype(float)).numpy()
        xy, curves = geometry.to_poincare(points).numpy(), _geodesics(points[edges])
        bounds = (-1.03, 1.03, -1.03, 1.03)
        axes.add_patch(Circle((0, 0), 1, facecolor="#fafafa", edgecolor="#555555", linewidth=0.8))
    else:
        xy, curves = scene.tangent, scene.tangent[edges]
        margin = 0.03 * np.ptp(xy, axis=0).max() or 1
        bounds = tuple(np.ravel([xy.min(axis=0) - margin, xy.max(axis=0) + margin], order="F"))
    if len(edges):
        faintness = float(np.clip(8 / np.sqrt(len(edges)), 0.05, 0.6))
        style = {"color": "#50555c", "alpha": faintness, "linewidth": 0.3 + faintness / 2}
        axes.add_collection(LineCollection(list(curves), zorder=2, **style))  # type: ignore[arg-type]
    colouring = Colouring.of(scene.labels, len(xy))
    draw_points(axes, xy, colouring, bounds, scene.dot_areas)
    colouring.explain(axes, key_title)
    if scene.names is not None and len(edges):
        _name_hubs(axes, scene, xy / (bounds[1] - bounds[0]), xy, hubs)
    axes.text(0, 0, scene.note, transform=axes.transAxes, fontsize=8, color="#555555", va="top")
    give_fonts(axes)
    return axes.figure  # type: ignore[return-value]


def _geodesics(ends: np.ndarray) -> np.ndarray:
    start, end = ends[:, :1], ends[:, 1:]
    along = geometry.logarithmic_map(start, end) * np.linspace(0, 1, 25)[:, None]
    return geometry.to_poincare(geometry.exponential_map(start, along)).numpy()


def _name_hubs(axes: Axes, scene: Scene, shares: np.ndarray, xy: np.ndarray, count: int) -> None:
    """Name the best-linked nodes, passing over those whose names would collide."""
    assert scene.names is not None
    taken: list[tuple[np.ndarray, int]] = []
    degree = scene.prominence
    rows = np.argsort(-degree, kind="stable")[: 5 * count]
    for row in rows[degree[rows] >= 1.5 * np.median(degree)]:
        name = plain((scene.captions and scene.captions[row]) or scene.names[row], 24)
        gaps = ((abs(shares[row] - at), 0.007 * (len(name) + width + 1)) for at, width in taken)
        if len(taken) < count and all(gap[0] > reach or gap[1] > 0.03 for gap, reach in gaps):
            taken.append((shares[row], len(name)))
            text = axes.annotate(name, xy[row], (0, 6), textcoords="offset points", ha="center")
            text.set(fontsize=9, zorder=4, path_effects=[withStroke(linewidth=2.5, foreground="w")])
