"""A faithful picture of an embedding that has more than two dimensions."""

from __future__ import annotations

import numpy as np

from hypkeras import geometry
from hypkeras.plots import Scene
from hypkeras.tsne.nonparametric import TSNE


def flat_layout(scene: Scene) -> tuple[np.ndarray, str]:
    """Two-dimensional positions by t-SNE within the scene's geometry, and a note that says so."""
    count, dim = scene.tangent.shape
    hyperbolic = scene.geometry == "hyperbolic"
    estimator = TSNE(
        perplexity=float(np.clip((count - 1) / 4, 1, 20)),
        max_iter=250,
        metric="tangent" if hyperbolic else "euclidean",
        geometry=scene.geometry,
        random_state=0,
    )
    points = estimator.fit(scene.tangent).polar_
    if hyperbolic:
        # t-SNE keeps neighbours but has no origin, so the best-linked nodes supply one.
        points = geometry.recentre(points, geometry.centre(points, scene.degree.astype(float) ** 2))
    return geometry.to_tangent(points).numpy(), f"t-SNE of {dim} {scene.geometry} dimensions."
