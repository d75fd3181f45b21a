"""Where a map distorts its data."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from hypkeras.basics.labels import as_labels
from hypkeras.plots.picture import draw
from hypkeras.plots.scene import Scene


def draw_distortion(scene: Scene, measures: Mapping[str, np.ndarray]) -> Figure:
    """A map's `scene` once for each of `measures`, which are `vars(map_quality(...))`.

    Dark points are the distorted ones.
    """
    figure = Figure(figsize=(5.5 * len(measures), 5), layout="constrained")
    for place, (name, values) in enumerate(measures.items(), 1):
        rows = np.flatnonzero(np.isfinite(values))
        # The offset keeps a measure that is 0 or 1 throughout from being taken for classes.
        labels = as_labels(values[rows] - 1e-9, len(rows))
        shown = replace(scene, tangent=scene.tangent[rows], labels=labels, names=None, links=None)
        draw(
            shown, figure.add_subplot(1, len(measures), place), f"{name}: {values[rows].mean():.3f}"
        )
    return figure
