"""`GraphEmbedding`: a trained graph model, and everything that is done with it afterwards."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hypkeras import geometry
from hypkeras.basics.checks import check_count
from hypkeras.basics.labels import Labels
from hypkeras.basics.names import Name
from hypkeras.files.graph_file import as_graph
from hypkeras.files.label_file import graph_labels
from hypkeras.graph_embedding import exports, run_files
from hypkeras.graph_embedding.layout import flat_layout
from hypkeras.graph_embedding.merge import merged
from hypkeras.graph_embedding.preparation import complete, orient
from hypkeras.graph_embedding.queries import Queries
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.training import inherit, unreachable
from hypkeras.graphs.graph import Graph
from hypkeras.models import GraphModel
from hypkeras.plots import Page, Scene, draw
from hypkeras.runs.fitting import History
from hypkeras.runs.folder import check_free, writing


@dataclass(eq=False, repr=False)
class GraphEmbedding:
    """What `embed_graph` and `load` return. Arrays are float64, with a row for each of `nodes`.

    The methods that take `nodes` answer for one name, or with a list for a list of names.
    """

    model: GraphModel
    graph: Graph
    settings: Settings
    labels: Labels | None = None
    history: History = field(default_factory=list)
    _cache: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def nodes(self) -> list[Name]:
        return self.model.nodes

    @property
    def geometry(self) -> geometry.Geometry:
        return self.model.geometry

    @property
    def points(self) -> np.ndarray:
        """Radius and direction side by side, as `hypkeras.geometry` takes them."""
        return self._queries.points

    @property
    def radius(self) -> np.ndarray:
        return self.points[:, 0]

    @property
    def direction(self) -> np.ndarray:
        return self.points[:, 1:]

    @property
    def tangent(self) -> np.ndarray:
        """`radius * direction`: features for a classifier, and a flat embedding's coordinates."""
        return self._cached("tangent", lambda: geometry.to_tangent(self.points).numpy())

    @property
    def poincare(self) -> np.ndarray:
        if self.geometry != "hyperbolic":
            raise AttributeError("A flat embedding has no Poincaré coordinates. Use `tangent`.")
        return self._cached("poincare", lambda: geometry.to_poincare(self.points).numpy())

    def nearest(self, nodes: Any, k: int = 10) -> Any:
        """The `k` closest other nodes, as `[(node, distance), ...]`. The search is exact."""
        return self._queries.nearest(nodes, k)

    def distance(self, a: Any, b: Any) -> Any:
        return self._queries.distance(a, b)

    def missing_links(self, nodes: Any = None, k: int = 10) -> Any:
        """Like `nearest`, among nodes that are not linked yet.

        Without `nodes`, the closest such pairs of the whole graph, as `[(a, b, distance), ...]`.
        """
        links = self._cached("links", self.graph.links)
        if nodes is None:
            return self._queries.missing_links(links, check_count("k", k), self.graph.directed)
        return self._queries.nearest(nodes, k, without=links)

    def ancestors(self, nodes: Any, k: int = 10) -> Any:
        """Like `nearest`, among nodes closer to the origin: in a hierarchy, likely ancestors."""
        return self._queries.ancestors(nodes, k)

    def index_vectors(self) -> tuple[np.ndarray, np.ndarray]:
        """`(queries, items)` for an inner-product index: a larger product is a closer node."""
        left, right = geometry.product_factors(self.points, self.geometry)
        return -left.numpy(), right.numpy()

    def aligned_to(self, other: GraphEmbedding) -> GraphEmbedding:
        """A copy, moved as a rigid whole to lie as close as it can to `other`."""
        if self.settings.method == "paper":
            raise ValueError(
                "The paper's score depends on the origin, so its points cannot be moved."
            )
        model = self.model.for_nodes(self.nodes)
        model.set_weights(self.model.get_weights())
        model.embedding.table.assign(geometry.to_tangent(self._queries.aligned_to(other._queries)))
        return replace(self, model=model)

    def add_nodes(self, edges: Any) -> GraphEmbedding:
        """A new embedding that also has the nodes of `edges`. The old points do not move.

        `edges` is anything that `embed_graph` takes, and is read as the first graph was.
        """
        new = orient(as_graph(edges, self.graph.directed), self.settings)
        graph = complete(merged(self.graph, new), self.settings)
        known = np.arange(len(graph.nodes)) < len(self.nodes)
        if lost := unreachable(graph, known):
            more = f" and {len(lost) - 20:,} more" if len(lost) > 20 else ""
            raise ValueError(
                "These new nodes have no path to a known node, so nothing says where they belong: "
                f"{', '.join(map(repr, lost[:20]))}{more}. Give them an edge, or leave them out."
            )
        model = self.model.for_nodes(graph.nodes)
        inherit(model, self.model, graph, self.settings.seed)
        rows = np.where(known, np.arange(len(known)), -1)
        labels = None if self.labels is None else self.labels.take(rows)
        return replace(self, model=model, graph=graph, labels=labels)

    def to_frame(self) -> pd.DataFrame:
        """A row for each node: its name, label, radius and coordinates."""
        return exports.to_frame(self.nodes, self.points, self.geometry, self.labels)

    def to_networkx(self) -> nx.Graph:
        """The graph, with the columns of `to_frame` as node attributes."""
        return exports.to_networkx(self.graph, self.to_frame())

    def to_gexf(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write a file that Gephi opens with the nodes in place."""
        check_free(Path(path), overwrite)
        exports.write_gexf(Path(path), self.to_networkx(), self.scene(most=len(self.nodes)))

    def scene(self, labels: Any = None, most: int = 100_000) -> Scene:
        """What pictures show. More than two dimensions are mapped to two, `most` nodes at most."""
        labels = self.labels if labels is None else graph_labels(labels, self.graph)
        links = self._cached("links", self.graph.links)
        scene = Scene(self.tangent, self.geometry, self.nodes, labels, links)
        if self.model.dim == 2:
            return scene
        scene = scene.sample(most)
        tangent, note = self._cached(f"layout {most}", lambda: flat_layout(scene))
        return replace(scene, tangent=tangent, note=f"{note} {scene.note}".strip())

    def plot(
        self, labels: Any = None, axes: Axes | None = None, title: str | None = None, hubs: int = 10
    ) -> Figure:
        """Draw the disk, with geodesic edges, colours by label, and the largest hubs named."""
        return draw(self.scene(labels), axes, title, hubs)

    def explore(self, labels: Any = None) -> Page:
        """The interactive page, which shows itself in a notebook."""
        return Page(self.scene(labels))

    def save(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write a run folder, which `hypkeras.load` opens."""
        with writing(path, overwrite) as draft:
            self.write(draft.folder)

    def write(self, folder: Path) -> None:
        """Fill an empty folder. `save` is the safe way to call this."""
        if not np.array_equal(self.points, self.model.points):  # weights were set by hand
            self._cache.clear()
        scene = self.scene()
        for name in ("queries", "tangent", "links"):  # exporting needs their memory
            self._cache.pop(name, None)
        run_files.write(
            folder, scene, self.model, self.graph, self.settings, self.labels, self.history
        )

    @property
    def _queries(self) -> Queries:
        return self._cached(
            "queries", lambda: Queries(self.model.index, self.model.points, self.geometry)
        )

    def _cached(self, name: str, compute: Any) -> Any:
        """Derived values last until the model trains again."""
        optimizer = getattr(self.model, "optimizer", None)
        state = optimizer, None if optimizer is None else int(optimizer.iterations.numpy())
        if self._cache.get("state") != state:
            self._cache = {"state": state}
        if name not in self._cache:
            self._cache[name] = compute()
        return self._cache[name]

    def __repr__(self) -> str:
        how = f"{self.model.dim} {self.geometry} dimensions, by {self.settings.method}"
        return f"<GraphEmbedding: {len(self.nodes):,} nodes in {how}>"
