"""Figures, and clouds of points that stay readable from tens to millions."""

import io
import warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from hypkeras.plots.colours import Colouring, plain

_MOST_DOTS = 30_000
_PIXELS = 1000


def blank_axes(axes: Axes | None, title: str | None) -> Axes:
    """Square axes without a frame, on a new figure if none are given."""
    axes = axes or Figure(figsize=(8, 7), layout="constrained").add_subplot()
    axes.set(aspect="equal", title=plain(title or "", 120))
    axes.set_axis_off()
    return axes


def draw_points(
    axes: Axes,
    xy: np.ndarray,
    colouring: Colouring,
    bounds: tuple[float, float, float, float],
    scale: np.ndarray | None = None,
) -> None:
    """Dots, or where they would hide one another an image of their mean colour and density."""
    colours = colouring.palette[colouring.codes]
    if len(xy) <= _MOST_DOTS:
        size = np.clip(22_000 / len(xy), 1.5, 60) * (np.ones(len(xy)) if scale is None else scale)
        order = np.random.default_rng(0).permutation(len(xy))  # so that no class lies on top
        outline = 0.4 * (len(xy) < 1500)
        style = {"edgecolors": "white", "linewidths": outline, "alpha": 0.9, "zorder": 3}
        axes.scatter(*xy[order].T, s=size[order], c=colours[order], **style)  # type: ignore[arg-type, misc]
    else:
        low, high = np.array(bounds[::2]), np.array(bounds[1::2])
        column, row = ((xy - low) / (high - low) * _PIXELS).astype(int).clip(0, _PIXELS - 1).T
        sums = np.dstack(
            [
                np.bincount(row * _PIXELS + column, part, _PIXELS**2).reshape(_PIXELS, _PIXELS)
                for part in (*colours.T, np.ones(len(xy)))
            ]
        )
        sums = gaussian_filter(sums, 0.8, axes=(0, 1))
        density = sums[..., 3:]
        opacity = 1 - np.exp(-2 * density / np.median(density[row, column]))
        image = np.dstack([sums[..., :3] / np.maximum(density, 1e-12), opacity**0.7]).clip(0, 1)
        axes.imshow(image, extent=bounds, origin="lower", zorder=3, aspect=axes.get_aspect())
    axes.set(xlim=bounds[:2], ylim=bounds[2:])


def render(figure: Figure, format: str = "png", dpi: int = 150) -> bytes:
    with io.BytesIO() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `give_fonts` has said so, once
        figure.savefig(file, format=format, dpi=dpi)
        return file.getvalue()
