"""Laying one embedding over another."""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from hypkeras import geometry
from hypkeras.models import GraphModel


def aligned_points(model: GraphModel, target: GraphModel) -> np.ndarray:
    """The model's points after the isometry that lays the shared nodes best over `target`'s."""
    rows = target.index.find(model.nodes)
    shared = rows >= 0
    if shared.sum() < 2 or (model.space, model.dim) != (target.space, target.dim):
        raise ValueError("Aligning needs one geometry, one `dim`, and at least two shared nodes.")
    space = model.space
    ours = model.points
    theirs = target.points[rows[shared]]
    our_centre = geometry.centre(ours[shared], geometry=space.name)
    their_centre = geometry.centre(theirs, geometry=space.name)
    our_vectors = geometry.to_tangent(space.recentre(ours, our_centre)).numpy()
    their_vectors = geometry.to_tangent(space.recentre(theirs, their_centre)).numpy()
    rotation, _ = orthogonal_procrustes(our_vectors[shared], their_vectors)
    opposite = geometry.polar(their_centre[0], -their_centre[1:])
    return space.recentre(geometry.from_tangent(our_vectors @ rotation), opposite).numpy()
