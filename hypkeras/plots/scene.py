"""What a picture shows, whether it is drawn as an image or as a page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypkeras import geometry as geometries
from hypkeras.basics.labels import Labels
from hypkeras.geometry import Space, from_tangent, to_tangent

_RIM = 5.0  # beyond this radius the eye cannot tell a point from the rim


@dataclass
class Scene:
    """Points in the plane, with whatever is known about them.

    Attributes:
        tangent: `(count, 2)`: `radius * direction` in the disk, or plain coordinates if flat.
        geometry: `"hyperbolic"` or `"euclidean"`.
        names: One for each point.
        labels: What the points are coloured by.
        links: A sparse matrix whose entries are drawn as edges.
        note: What a reader must know about how the picture was made.
        parents: For a hierarchy, the links from each child's row to its parents' columns.
        weights: How much each point stands out, if not by its number of links.
    """

    tangent: np.ndarray
    geometry: str = "hyperbolic"
    names: Sequence[Any] | None = None
    labels: Labels | None = None
    links: sp.csr_array | None = None
    note: str = ""
    parents: sp.csr_array | None = None
    weights: np.ndarray | None = None

    @property
    def space(self) -> Space:
        return geometries.get(self.geometry)

    @property
    def degree(self) -> np.ndarray:
        if self.links is None:
            return np.zeros(len(self.tangent), int)
        return np.diff(self.links.indptr)

    @property
    def prominence(self) -> np.ndarray:
        return self.degree if self.weights is None else self.weights

    def edges(self, most: int) -> np.ndarray:
        """Each edge once, `(edges, 2)`; a fair sample if there are more than `most`."""
        if self.links is None:
            return np.empty((0, 2), int)
        edges = np.column_stack(sp.triu(self.links).nonzero())
        if len(edges) <= most:
            return edges
        return edges[np.random.default_rng(0).choice(len(edges), most, replace=False)]

    def sample(self, most: int) -> Scene:
        """At most `most` points, the largest hubs among them. Any number of dimensions will do."""
        count = len(self.tangent)
        if count <= most:
            return self
        priority = np.random.default_rng(0).random(count)
        priority[np.argsort(-self.prominence, kind="stable")[: most // 10]] -= (
            self.links is not None
        )
        rows = np.sort(np.argsort(priority)[:most])
        return replace(
            self,
            tangent=self.tangent[rows],
            names=[f"row {row}" if self.names is None else self.names[row] for row in rows],
            labels=None if self.labels is None else self.labels.take(rows),
            links=None if self.links is None else self.links[rows][:, rows],
            note=f"{self.note} It shows {most:,} of {count:,} points.".strip(),
            parents=None if self.parents is None else self.parents[rows][:, rows],
            weights=None if self.weights is None else self.weights[rows],
        )

    def centred_on(self, row: int) -> Scene:
        points = from_tangent(self.tangent.astype(float))
        return replace(self, tangent=to_tangent(self.space.recentre(points, points[row])).numpy())

    def off_the_rim(self) -> Scene:
        """Shrink the radii, and say so, if most points would be drawn on the rim."""
        typical = np.percentile(np.linalg.norm(self.tangent, axis=1), 75)
        if not self.space.curved or typical <= _RIM:
            return self
        factor = 0.8 * _RIM / typical
        note = f"{self.note} Radii are drawn at {factor:.0%} of their length.".strip()
        return replace(self, tangent=self.tangent * factor, note=note)


def flatten(vectors: np.ndarray, keep_length: bool) -> np.ndarray:
    """A quick view of any number of dimensions, along the two of most spread."""
    if vectors.shape[1] == 1:  # a strip, jittered so that its density shows
        return np.hstack([vectors, np.random.default_rng(0).random(vectors.shape) * vectors.std()])
    if vectors.shape[1] == 2:
        return vectors
    flat = vectors @ np.linalg.eigh(np.cov(vectors.T))[1][:, :-3:-1]
    if keep_length:
        lengths = [np.linalg.norm(part, axis=1, keepdims=True) for part in (vectors, flat)]
        flat *= lengths[0] / np.maximum(lengths[1], 1e-30)
    return flat
