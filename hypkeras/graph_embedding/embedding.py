"""`GraphEmbedding`: a trained graph model, and everything that is done with it afterwards."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import tensorflow as tf

from hypkeras import geometry
from hypkeras.files import word2vec
from hypkeras.files.label_file import graph_labels
from hypkeras.graph_embedding import exports, run_files
from hypkeras.graph_embedding.alignment import aligned_points
from hypkeras.graph_embedding.growth import check_reachable
from hypkeras.graph_embedding.item_questions import ItemQuestions
from hypkeras.graph_embedding.methods import method_for
from hypkeras.graph_embedding.pictures import Pictures
from hypkeras.graph_embedding.preparation import extended
from hypkeras.graph_embedding.training import inherit
from hypkeras.runs.folder import check_free, replace_file, writing
from hypkeras.serving.ancestor_service import AncestorService
from hypkeras.serving.graph_service import GraphService
from hypkeras.serving.item_service import ItemService


@dataclass(eq=False, repr=False)
class GraphEmbedding(Pictures, ItemQuestions):
    """What `embed_graph` and `load` return. Arrays are float64, with a row for each of `nodes`.

    Every answer comes from the model's weights as they are now. The methods that take `nodes`
    answer for one name, or with a list for a list of names.

    Attributes:
        model: The trained Keras model.
        graph: What it was trained on, after cleaning.
        settings: What `embed_graph` was asked for, and what it chose.
        labels: The nodes' labels, if any were given.
        history: The logs of each epoch.
        link_weights: What `missing_links` weighs each feature by, once it has been calibrated.
        encoder: If it was given features, `encoder.model` is the Keras model that reads them.

    Example:

    ```python
    club = hk.embed_graph(nx.karate_club_graph(), labels="club", epochs=2, verbose=0)
    print(club.distance(0, 33), club.to_frame().head())
    ```
    """

    def __post_init__(self) -> None:
        self.model.serve_also(self._services)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def _services(self, graph: GraphService) -> list[tf.Module]:
        """What its SavedModel answers that the model alone could not."""
        services: list[tf.Module] = []
        if self.is_hierarchy:
            services.append(AncestorService(graph, self._taxonomy.upwards))
        if self.encoder is not None:
            has_parents = self.encoder.ranks_nodes and self.is_hierarchy
            services.append(ItemService(graph, self.encoder.model, self._item_step, has_parents))
        return services

    def aligned_to(self, other: GraphEmbedding) -> GraphEmbedding:
        """A copy, moved as a rigid whole to lie as close as it can to `other`."""
        if not method_for(self.settings).scores_by_distance:
            raise ValueError(
                f"The score of the method {self.settings.method!r} depends on the origin, so its "
                "points cannot be moved."
            )
        if self.has_points_from_features:
            raise ValueError("Its points cannot be moved, as `transform` would be left behind.")
        points = aligned_points(self.model, other.model)
        model = self.model.for_nodes(self.nodes)
        model.set_weights(self.model.get_weights())
        model.embedding.table.assign(geometry.to_tangent(points))
        return replace(self, model=model)

    def add_nodes(self, edges: Any) -> GraphEmbedding:
        """A new embedding that also has the nodes of `edges`. The old points do not move.

        `edges` is anything that `embed_graph` takes, and is read as the first graph was. In a
        hierarchy or a tree, a new child lies beyond its parent.
        """
        graph = extended(self.graph, edges, self.settings)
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

    def to_word2vec(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write `tangent` as word2vec text. To replace `path`, set `overwrite`."""
        check_free(Path(path), overwrite)
        replace_file(Path(path), word2vec.as_text(self.nodes, self.tangent).encode())

    def save(self, path: str | os.PathLike, overwrite: bool = False, *, labels: Any = None) -> None:
        """Write a run folder, which `hypkeras.load` opens.

        Args:
            path: The folder.
            overwrite: Replace an earlier run there.
            labels: To keep with the run, in place of those that `embed_graph` was given.
        """
        with writing(path, overwrite) as draft:
            self.write(draft.folder, labels=labels, name=draft.name)

    def write(self, folder: Path, *, labels: Any = None, name: str = "") -> None:
        """Fill an empty `folder`, with any `labels`, and a `name` for its page. `save` is safer."""
        scene = self.scene(labels, with_columns=True)
        scene.title = name or scene.title
        labels = self.labels if labels is None else graph_labels(labels, self.graph)
        for part in ("queries", "links", "candidates"):  # exporting needs their memory
            self._cache.pop(part, None)
        # Once the run is loaded, its features are gone and calibrating would be too late.
        if method_for(self.settings).predicts_links or self.has_points_from_features:
            self._calibrated()
        run_files.write(folder, self, labels, scene)

    def __repr__(self) -> str:
        how = f"{self.model.dim} {self.geometry} dimensions, by {self.settings.method}"
        return f"<GraphEmbedding: {len(self.nodes):,} nodes in {how}>"
