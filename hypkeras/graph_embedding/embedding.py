"""`GraphEmbedding`: a trained graph model, and everything that is done with it afterwards."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import tensorflow as tf
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hypkeras import geometry
from hypkeras.basics.checks import check_count
from hypkeras.basics.labels import Labels
from hypkeras.basics.names import Name
from hypkeras.files.graph_file import as_graph
from hypkeras.files.label_file import graph_labels
from hypkeras.graph_embedding import exports, run_files
from hypkeras.graph_embedding.alignment import aligned_points
from hypkeras.graph_embedding.candidates import CandidateFinder
from hypkeras.graph_embedding.communities import community_labels, find_communities
from hypkeras.graph_embedding.growth import check_reachable
from hypkeras.graph_embedding.layout import flat_layout
from hypkeras.graph_embedding.merge import merged
from hypkeras.graph_embedding.methods import method_for
from hypkeras.graph_embedding.missing_links import LinkRanker, calibrated_weights
from hypkeras.graph_embedding.preparation import complete, orient
from hypkeras.graph_embedding.queries import Queries, mask_of, rows_of
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.training import inherit
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.plots import Page, Scene, draw
from hypkeras.runs.fitting import History
from hypkeras.runs.folder import check_free, writing


@dataclass(eq=False, repr=False)
class GraphEmbedding:
    """What `embed_graph` and `load` return. Arrays are float64, with a row for each of `nodes`.

    Every answer comes from the model's weights as they are now. The methods that take `nodes`
    answer for one name, or with a list for a list of names.

    Attributes:
        model: The trained Keras model.
        graph: What it was trained on, after cleaning.
        settings: What `embed_graph` was asked for.
        labels: The nodes' labels, if any were given.
        history: The logs of each epoch.
        link_weights: What `missing_links` weighs each feature by, once it has been calibrated.

    Example:

    ```python
    club = hk.embed_graph(nx.karate_club_graph(), labels="club", epochs=2, verbose=0)
    print(club.distance(0, 33), club.to_frame().head())
    ```
    """

    model: GraphModel
    graph: Graph
    settings: Settings
    labels: Labels | None = None
    history: History = field(default_factory=list)
    link_weights: dict[str, float] | None = None
    _cache: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def nodes(self) -> list[Name]:
        return self.model.nodes

    @property
    def geometry(self) -> str:
        return self.model.geometry

    @property
    def points(self) -> np.ndarray:
        """Polar points `(nodes, 1 + dim)`, as `hypkeras.geometry` takes them. Not Poincaré ones."""
        return self._queries.points.copy()

    @property
    def radius(self) -> np.ndarray:
        """`(nodes,)`, the distances from the origin."""
        return self._queries.points[:, 0].copy()

    @property
    def direction(self) -> np.ndarray:
        """`(nodes, dim)`, unit vectors."""
        return self._queries.points[:, 1:].copy()

    @property
    def tangent(self) -> np.ndarray:
        """`radius * direction` `(nodes, dim)`: a classifier's features, or flat coordinates."""
        points = self._queries.points
        return points[:, :1] * points[:, 1:]

    @property
    def poincare(self) -> np.ndarray:
        """`(nodes, dim)`, coordinates in the unit ball."""
        if not self.model.space.curved:
            raise AttributeError("A flat embedding has no Poincaré coordinates. Use `tangent`.")
        return geometry.to_poincare(self._queries.points).numpy()

    def nearest(self, nodes: Any, k: int = 10, among: Any = None) -> Any:
        """The `k` closest others to each of `nodes`, exactly, as `[(node, distance), ...]`.

        `among` gives the only names that may be returned.
        """
        return self._queries.nearest(nodes, k, mask_of(self.model.index, among))

    def distance(self, a: Any, b: Any) -> Any:
        """Between the names `a` and `b`. Either may be a list, and two lists are paired up."""
        rows_a, is_one_a = rows_of(self.model.index, a)
        rows_b, is_one_b = rows_of(self.model.index, b)
        if not (is_one_a or is_one_b) and len(rows_a) != len(rows_b):
            raise ValueError(
                f"Distances are between pairs. Received {len(rows_a)} and {len(rows_b)} names."
            )
        points_a, points_b = (
            geometry.from_tangent(tf.cast(self.model.embedding.rows(rows), tf.float64))
            for rows in (rows_a, rows_b)
        )
        distances = self.model.space.distance(points_a, points_b).numpy()
        return float(distances[0]) if is_one_a and is_one_b else distances

    def missing_links(self, nodes: Any = None, k: int = 10, among: Any = None) -> Any:
        """The likeliest links that the graph lacks, by distance, popularity and shared neighbours.

        Each comes with a chance: how often pairs like it prove to be edges when a tenth of the
        edges is hidden. To learn that, the first call trains once more, without that tenth.

        Args:
            nodes: Each gets `[(node, chance), ...]`, which in a directed graph are arcs from it.
                Without them, the whole graph gets `[(from, to, chance), ...]`.
            k: The length of each list.
            among: The only names that may be returned. By default, all that have an edge; and in
                a bipartite graph always those on the other side.
        """
        k = check_count("k", k)
        among = mask_of(self.model.index, among)
        if nodes is not None:
            rows_of(self.model.index, nodes)  # an unknown name is refused before any training
        points, space = self._queries.points, self.model.space
        finder = self._cached("candidates", lambda: CandidateFinder(self.graph, points, space))
        ranker = LinkRanker(finder, self._calibrated())
        return self._queries.missing_links(ranker, nodes, k, among)

    def communities(self) -> pd.Series:
        """Each node's community, numbered from 0 by size, or -1 for a node that has no edge."""
        points, space = self._queries.points, self.model.space
        numbers = self._cached("communities", lambda: find_communities(self.graph, points, space))
        names = pd.Index(self.nodes, name="node")
        return pd.Series(numbers.copy(), index=names, name="community")

    def ancestors(self, nodes: Any, k: int = 10) -> Any:
        """The `k` nearest to `nodes` that are closer to the origin: in a hierarchy, ancestors."""
        return self._queries.ancestors(nodes, k)

    def index_vectors(self) -> tuple[np.ndarray, np.ndarray]:
        """`(queries, items)` for an inner-product index: a larger product is a closer node."""
        left, right = self.model.space.product_factors(self._queries.points)
        return -left.numpy(), right.numpy()

    def aligned_to(self, other: GraphEmbedding) -> GraphEmbedding:
        """A copy, moved as a rigid whole to lie as close as it can to `other`."""
        if not method_for(self.settings).scores_by_distance:
            raise ValueError(
                f"The score of the method {self.settings.method!r} depends on the origin, so its "
                "points cannot be moved."
            )
        points = aligned_points(self.model, other.model)
        model = self.model.for_nodes(self.nodes)
        model.set_weights(self.model.get_weights())
        model.embedding.table.assign(geometry.to_tangent(points))
        return replace(self, model=model)

    def add_nodes(self, edges: Any) -> GraphEmbedding:
        """A new embedding that also has the nodes of `edges`. The old points do not move.

        `edges` is anything that `embed_graph` takes, and is read as the first graph was.
        """
        new = orient(as_graph(edges, self.graph.directed), self.settings)
        graph = complete(merged(self.graph, new), self.settings)
        rows = np.arange(len(graph.nodes))
        known = rows < len(self.nodes)
        check_reachable(graph, known)
        model = self.model.for_nodes(graph.nodes)
        inherit(model, self.model, graph, self.settings.seed)
        labels = None if self.labels is None else self.labels.take(np.where(known, rows, -1))
        return replace(self, model=model, graph=graph, labels=labels)

    def to_frame(self) -> pd.DataFrame:
        """A row for each node: its name, label, radius, and Poincaré or flat coordinates."""
        return exports.to_frame(self.nodes, self._queries.points, self.model.space, self.labels)

    def to_networkx(self) -> nx.Graph:
        """The graph, with the columns of `to_frame` as node attributes."""
        return exports.to_networkx(self.graph, self.to_frame())

    def to_gexf(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write a file for Gephi, with the nodes in place. To replace `path`, set `overwrite`."""
        check_free(Path(path), overwrite)
        exports.write_gexf(Path(path), self.to_networkx(), self.scene(most=len(self.nodes)))

    def scene(self, labels: Any = None, most: int = 100_000) -> Scene:
        """What pictures show.

        Args:
            labels: As `embed_graph` takes them; by default those that it was given, or if it was
                given none, the `communities`.
            most: More than two dimensions are mapped to two, for at most this many nodes.
        """
        labels = self.labels if labels is None else graph_labels(labels, self.graph)
        if labels is None:
            labels = community_labels(self.communities().to_numpy())
        links = self._cached("links", self.graph.links)
        scene = Scene(self.tangent, self.geometry, names=self.nodes, labels=labels, links=links)
        if self.model.dim == 2:
            return scene
        scene = scene.sample(most)
        tangent, note = self._cached(f"layout {most}", lambda: flat_layout(scene))
        return replace(scene, tangent=tangent.copy(), note=f"{note} {scene.note}".strip())

    def plot(
        self, labels: Any = None, axes: Axes | None = None, title: str | None = None, hubs: int = 10
    ) -> Figure:
        """Draw it, coloured by `labels`. `plots.draw` describes `axes`, `title` and `hubs`."""
        return draw(self.scene(labels), axes=axes, title=title, hubs=hubs)

    def explore(self, labels: Any = None) -> Page:
        """The interactive page, coloured by `labels`, which shows itself in a notebook."""
        return Page(self.scene(labels))

    def save(self, path: str | os.PathLike, overwrite: bool = False, *, labels: Any = None) -> None:
        """Write a run folder, which `hypkeras.load` opens.

        Args:
            path: The folder.
            overwrite: Replace an earlier run there.
            labels: To keep with the run, in place of those that `embed_graph` was given.
        """
        with writing(path, overwrite) as draft:
            self.write(draft.folder, labels=labels)

    def write(self, folder: Path, *, labels: Any = None) -> None:
        """Fill an empty `folder`, with any `labels`. `save` is the safe way to call this."""
        labels = self.labels if labels is None else graph_labels(labels, self.graph)
        scene = self.scene(labels)
        for name in ("queries", "links", "candidates"):  # exporting needs their memory
            self._cache.pop(name, None)
        if method_for(self.settings).predicts_links:
            self._calibrated()
        run = run_files.GraphRun(
            self.model, self.graph, self.settings, labels, self.history, self.link_weights
        )
        run_files.write(folder, run, scene)

    @property
    def _queries(self) -> Queries:
        model = self.model
        return self._cached("queries", lambda: Queries(model.index, model.points, model.space))

    def _calibrated(self) -> dict[str, float]:
        if self.link_weights is None:
            self.link_weights = calibrated_weights(self.graph, self.settings)
        return self.link_weights

    def _cached(self, name: str, compute: Callable[[], Any]) -> Any:
        """Derived values last until the table changes, which nothing but its bytes can tell."""
        table = tf.reshape(self.model.embedding.table.value, [1, -1])
        state = tf.fingerprint(table).numpy().tobytes()
        if self._cache.get("state") != state:
            self._cache = {"state": state}
        if name not in self._cache:
            self._cache[name] = compute()
        return self._cache[name]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cache": {}}

    def __repr__(self) -> str:
        how = f"{self.model.dim} {self.geometry} dimensions, by {self.settings.method}"
        return f"<GraphEmbedding: {len(self.nodes):,} nodes in {how}>"
