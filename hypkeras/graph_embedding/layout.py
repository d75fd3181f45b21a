"""A faithful picture of an embedding that has more than two dimensions."""

import numpy as np

from hypkeras import geometry
from hypkeras.neighbours.point_search import PointSearch
from hypkeras.plots import Scene
from hypkeras.tsne import TSNE
from hypkeras.tsne.estimator import QUALITY_NEIGHBOURS

_PERPLEXITY = 20  # a little below t-SNE's usual, as a node's close neighbours are few
_STEPS = 250


def flat_layout(scene: Scene) -> tuple[np.ndarray, np.ndarray, str]:
    """Positions by t-SNE in the scene's geometry, each point's true nearest, and a note."""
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
    nearest = estimator.neighbours_
    if nearest is None:  # there are too few points for t-SNE to have kept so many
        search = PointSearch(geometry.from_tangent(scene.tangent), scene.space)
        nearest = search.nearest(np.arange(count), min(QUALITY_NEIGHBOURS, count - 1))[0].numpy()
    note = f"t-SNE of {dim} {scene.geometry} dimensions."
    return geometry.to_tangent(points).numpy(), nearest, note
