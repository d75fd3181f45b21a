"""What a picture shows, whether it is drawn as an image or as a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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
        captions: To show in place of names that are only codes.
        nearest: `(count, k)`, the rows nearest to each before the points were flattened, or -1.
        labels_title: What the `labels` are.
        columns: Other labels that the page can show and colour by, by title.
        title, summary: Above the page.
    """

    tangent: np.ndarray
    geometry: str = "hyperbolic"
    names: Sequence[Any] | None = None
    labels: Labels | None = None
    links: sp.csr_array | None = None
    note: str = ""
    parents: sp.csr_array | None = None
    weights: np.ndarray | None = None
    captions: Sequence[str] | None = None
    nearest: np.ndarray | None = None
    labels_title: str = "label"
    columns: dict[str, Labels] = field(default_factory=dict)
    title: str = ""
    summary: str = ""

    @property
    def space(self) -> Space:
        return geometries.get(self.geometry)

    @property
    def degree(self) -> np.ndarray:
        if self.links is None:
            return np.zeros(len(self.tangent), int)
        return np.diff(self.links.indptr)

    @property
    def edge_count(self) -> int:
        return 0 if self.links is None else self.links.nnz // 2

    @property
    def prominence(self) -> np.ndarray:
        return self.degree if self.weights is None else self.weights

    @property
    def dot_areas(self) -> np.ndarray:
        """Beside a typical point's."""
        prominence = self.prominence
        return np.sqrt((1 + prominence) / (1 + np.median(prominence))).clip(0.7, 12)

    def by_prominence(self) -> np.ndarray:
        """The rows, hubs first. Equals are shuffled, so that no class lies on top."""
        shuffled = np.random.default_rng(0).permutation(len(self.tangent))
        return shuffled[np.argsort(-self.prominence[shuffled], kind="stable")]

    def all_columns(self) -> dict[str, Labels]:
        """The `labels`, and then the other `columns`."""
        own = {} if self.labels is None else {self.labels_title: self.labels}
        return own | {title: one for title, one in self.columns.items() if title not in own}

    def edges(self, most: int) -> np.ndarray:
        """Each edge once, `(edges, 2)`, any child first; a fair sample if there are over `most`."""
        if self.links is None:
            return np.empty((0, 2), int)
        once = sp.triu(self.links) if self.parents is None else self.parents
        edges = np.column_stack(once.nonzero())
        if len(edges) <= most:
            return edges
        return edges[np.random.default_rng(0).choice(len(edges), most, replace=False)]

    def take(self, rows: np.ndarray) -> Scene:
        """Those `rows`, in that order. Points without names get their old rows for names."""
        places = np.full(len(self.tangent) + 1, -1)
        places[rows] = np.arange(len(rows))
        names, captions = self.names or range(len(self.tangent)), self.captions
        return replace(
            self,
            tangent=self.tangent[rows],
            names=[names[row] for row in rows.tolist()],
            labels=None if self.labels is None else self.labels.take(rows),
            links=None if self.links is None else self.links[rows][:, rows],
            parents=None if self.parents is None else self.parents[rows][:, rows],
            weights=self.prominence[rows],
            captions=captions and [captions[row] for row in rows.tolist()],
            nearest=None if self.nearest is None else places[self.nearest[rows]],
            columns={title: labels.take(rows) for title, labels in self.columns.items()},
        )

    def sample(self, most: int) -> Scene:
        """At most `most` points, the largest hubs among them. Any number of dimensions will do."""
        count = len(self.tangent)
        if count <= most:
            return self
        priority = np.random.default_rng(0).random(count)
        if self.parents is not None:  # with every ancestor of each, so that no path is cut
            priority -= self.prominence
        elif self.links is not None:
            priority[self.by_prominence()[: most // 10]] -= 1
        note = f"{self.note} It shows {most:,} of {count:,} points.".strip()
        return replace(self.take(np.sort(np.argsort(priority)[:most])), note=note)

    def centred_on(self, row: int) -> Scene:
        points = from_tangent(self.tangent.astype(float))
        return replace(self, tangent=to_tangent(self.space.recentre(points, points[row])).numpy())

    @property
    def rim_factor(self) -> float:
        """What radii must shrink by, if most points would be drawn on the rim."""
        typical = float(np.percentile(np.linalg.norm(self.tangent, axis=1), 75))
        return 0.8 * _RIM / typical if self.space.curved and typical > _RIM else 1.0

    def off_the_rim(self) -> Scene:
        """With the radii shrunk by `rim_factor`, and a note that says so."""
        if (factor := self.rim_factor) == 1:
            return self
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
