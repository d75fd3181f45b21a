"""A faithful picture of an embedding that has more than two dimensions."""

from __future__ import annotations

import numpy as np

from hypkeras import geometry
from hypkeras.plots import Scene
from hypkeras.tsne import TSNE

_PERPLEXITY = 20  # a little below t-SNE's usual, as a node's close neighbours are few
_STEPS = 250


def flat_layout(scene: Scene) -> tuple[np.ndarray, str]:
    """Two-dimensional positions by t-SNE within the scene's geometry, and a note that says so."""
    count, dim = scene.tangent.shape
    estimator = TSNE(
        perplexity=float(np.clip((count - 1) / 4, 1, _PERPLEXITY)),
        max_iter=_STEPS,
        metric=scene.space.tangent_metric,
        geometry=scene.geometry,
        random_state=0,
    )
    points = estimator.fit(scene.tangent).polar_
    if scene.space.curved:
        # t-SNE keeps neighbours but has no origin, so the best-linked nodes supply one.
        centre = geometry.centre(points, weights=scene.prominence.astype(float) ** 2)
        points = geometry.recentre(points, centre)
    return geometry.to_tangent(points).numpy(), f"t-SNE of {dim} {scene.geometry} dimensions."
