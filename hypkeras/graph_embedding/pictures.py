"""An embedding's scene, picture and page."""

from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hypkeras.basics.labels import Labels, as_amounts, columns_as_labels
from hypkeras.files.label_file import graph_labels
from hypkeras.graph_embedding.communities import community_labels
from hypkeras.graph_embedding.hierarchy_questions import HierarchyQuestions
from hypkeras.graph_embedding.layout import flat_layout
from hypkeras.graph_embedding.network_questions import NetworkQuestions
from hypkeras.plots import Page, Scene, draw

_MOST_EDGES_FOR_COMMUNITIES = 5_000_000  # beyond these, finding them adds minutes to saving
_CAPTIONS = "name", "description", "title"


class Pictures(NetworkQuestions, HierarchyQuestions):
    def scene(self, labels: Any = None, most: int = 100_000, with_columns: bool = False) -> Scene:
        """What pictures show.

        Args:
            labels: As `embed_graph` takes them; by default those that it was given, or if it was
                given none, a hierarchy's top branches or a network's `communities`, or beyond 5
                million edges its degrees.
            most: More than two dimensions are mapped to two, for at most this many nodes.
            with_columns: Add all that the page can show and colour by.
        """
        scene = self._plain_scene()
        given = self.labels if labels is None else graph_labels(labels, self.graph)
        if given is None:
            scene.labels_title, scene.labels = self._groups(scene)
        else:
            is_attribute = isinstance(labels, str) and labels in self.graph.attributes
            scene.labels_title, scene.labels = labels if is_attribute else "label", given
        if with_columns:
            scene.columns = self._columns(scene)
        if self.model.dim == 2:
            return scene
        scene = scene.sample(most)
        tangent, nearest, note = self._cached(f"layout {most}", lambda: flat_layout(scene))
        note = f"{note} {scene.note}".strip()
        return replace(scene, tangent=tangent.copy(), nearest=nearest, note=note)

    def plot(
        self, labels: Any = None, axes: Axes | None = None, title: str | None = None, hubs: int = 10
    ) -> Figure:
        """Draw it, coloured by `labels`. `plots.draw` describes `axes`, `title` and `hubs`."""
        return draw(self.scene(labels), axes=axes, title=title, hubs=hubs)

    def explore(self, labels: Any = None) -> Page:
        """The interactive page, coloured by `labels`, which shows itself in a notebook."""
        return Page(self.scene(labels, with_columns=True))

    def _plain_scene(self) -> Scene:
        file, model = self.graph.report.get("file"), self.model
        how = f"{model.dim} {self.geometry} dimensions, by {self.settings.method}"
        scene = Scene(
            self.tangent,
            self.geometry,
            names=self.nodes,
            title=file or "",
            summary=f"{len(self.nodes):,} nodes" + f" of {file}" * bool(file) + f" in {how}",
        )
        if not self.is_hierarchy:
            return replace(scene, links=self._cached("links", self.graph.links))
        parents = self._taxonomy.parents
        attributes = {str(key).lower(): values for key, values in self.graph.attributes.items()}
        captions = next((attributes[key] for key in _CAPTIONS if key in attributes), None)
        return replace(
            scene,
            links=parents + parents.T,
            parents=parents,
            weights=self._taxonomy.sizes,
            captions=[str(captions.get(node, "")) for node in self.nodes] if captions else None,
        )

    def _groups(self, scene: Scene) -> tuple[str, Labels]:
        if self.is_hierarchy:
            return "top branch", self._taxonomy.branches(scene.captions)
        if self.graph.edge_count > _MOST_EDGES_FOR_COMMUNITIES:
            return "degree", as_amounts(scene.degree)
        return "community", community_labels(self.communities().to_numpy())

    def _columns(self, scene: Scene) -> dict[str, Labels]:
        columns = dict([self._groups(scene)])
        columns["degree"] = as_amounts(scene.degree)
        if self.is_hierarchy:
            columns["depth"] = as_amounts(self._taxonomy.depths)
        columns["radius"] = as_amounts(self.radius)
        attributes = self.graph.attributes.items()
        by_row = {key: [values.get(node) for node in self.nodes] for key, values in attributes}
        return columns | columns_as_labels(by_row)
