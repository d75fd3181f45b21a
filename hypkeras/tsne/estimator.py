"""What the map estimators share: pictures, recentring and run folders."""

import json
import numbers
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import keras
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from hypkeras import geometry as geometries
from hypkeras.affinities import Distance
from hypkeras.basics.labels import Labels, as_amounts, as_labels, columns_as_labels
from hypkeras.evaluation.maps import map_quality, recall_of
from hypkeras.files.new_rows import check_all_kept, conformed, is_table
from hypkeras.files.recipe import Recipe
from hypkeras.files.vector_table import Vectors
from hypkeras.geometry import Space
from hypkeras.plots import Page, Scene, draw
from hypkeras.plots.scene import flatten
from hypkeras.runs.fitting import History
from hypkeras.runs.folder import writing
from hypkeras.serving.map_service import TableTerms
from hypkeras.serving.placement import to_output
from hypkeras.tsne import run_files
from hypkeras.tsne.about import About, is_graph_embedding

_FITTED = (
    *("n_features_in_", "feature_names_in_", "metric_"),
    *("kl_divergence_", "n_iter_", "learning_rate_"),
)
QUALITY_NEIGHBOURS = 10
_MOST_FULLY_JUDGED = 5000  # rows; trustworthiness is quadratic, and takes a second for these


class MapEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A fitted map."""

    geometry: str
    metric: Any
    random_state: Any
    model_: keras.Model
    history_: History
    kl_divergence_: float
    _positions: np.ndarray  # as training holds them: `radius * direction` if hyperbolic
    _about: About
    neighbours_: np.ndarray | None = None  # each row's nearest, as `fit` found them

    @property
    def space(self) -> Space:
        return geometries.get(self.geometry)

    @property
    def embedding_(self) -> np.ndarray:
        """The map `(count, dim)`: plain coordinates, or if it is hyperbolic Poincaré ones."""
        return to_output(self._positions, self.space).numpy()

    @embedding_.setter
    def embedding_(self, coordinates: np.ndarray) -> None:
        self._positions = self.space.from_coordinates(np.asarray(coordinates)).numpy()
        self._about = replace(self._about, quality={})

    @property
    def polar_(self) -> np.ndarray:
        """The map as polar points `(count, 1 + dim)`, which `hypkeras.geometry` takes."""
        check_is_fitted(self)
        return geometries.from_tangent(self._positions.astype(float)).numpy()

    @property
    def recipe(self) -> Recipe | None:
        """How its table was prepared, if it was fitted on what `read_vectors` gives."""
        return self._about.recipe

    @property
    def attributes(self) -> pd.DataFrame:
        """That table's other columns."""
        attributes = self._about.attributes
        return pd.DataFrame(index=range(len(self._positions))) if attributes is None else attributes

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> np.ndarray:
        """`fit` on `X` and `y`, and return `embedding_`."""
        return self.fit(X, y, **options).embedding_

    def recentred(self, row: int) -> np.ndarray:
        """`embedding_` as seen from the point of one `row`, which comes to the centre."""
        points = self.polar_
        moved = self.space.recentre(points, points[row])
        return to_output(geometries.to_tangent(moved), self.space).numpy()

    def distances_from(self, row: int) -> np.ndarray:
        """Each point's distance in the map from that of one `row`."""
        points = self.polar_
        return self.space.distance(points, points[row]).numpy()

    def scene(
        self, labels: Any = None, names: Sequence[Any] | None = None, with_columns: bool = False
    ) -> Scene:
        """What pictures show.

        Args:
            labels: A class or an amount for each row, or the title of a column of the table or a
                gene's name; by default the `y` of `fit`.
            names: One for each row; by default a DataFrame's index or an embedding's nodes.
            with_columns: Add all that the page can show and colour by.
        """
        check_is_fitted(self)
        positions = self._positions
        count, dim = positions.shape
        report = self._about.report
        title = str(report.get("label") or "label") if labels is None else "label"
        labels = self._about.labels if labels is None else labels
        if isinstance(labels, str):
            rows, _ = self.mapped_rows() or (None, None)
            title = labels
            labels = self._about.column(labels, rows, getattr(self, "feature_names_in_", None))
        names = self._about.names if names is None else pd.Index(names, dtype=object).tolist()
        if names is not None and len(names) != count:
            raise ValueError(f"There are {len(names):,} names for {count:,} rows.")
        return Scene(
            flatten(positions, keep_length=self.space.curved),
            self.geometry,
            names=names,
            labels=None if labels is None else as_labels(labels, count),
            note=f"The two widest of {dim} dimensions." if dim > 2 else "",
            labels_title=title,
            columns=self._columns(self.quality()) if with_columns else {},
            title=report.get("file", ""),
            summary=f"t-SNE of {count:,} rows" + f" of {report.get('file')}" * ("file" in report),
        )

    def _columns(self, quality: dict[str, np.ndarray]) -> dict[str, Labels]:
        trust = {f"trust: {name}": as_amounts(values) for name, values in quality.items()}
        return trust | columns_as_labels(self.attributes)

    def plot(
        self, labels: Any = None, axes: Axes | None = None, title: str | None = None
    ) -> Figure:
        """Draw the map, coloured by `labels`. `plots.draw` describes `axes` and `title`."""
        return draw(self.scene(labels), axes=axes, title=title)

    def explore(self, labels: Any = None, names: Sequence[Any] | None = None) -> Page:
        """The interactive page, with `labels` and `names`, which shows itself in a notebook."""
        return Page(self.scene(labels, names, with_columns=True))

    def save(
        self,
        path: str | os.PathLike,
        labels: Any = None,
        names: Sequence[Any] | None = None,
        overwrite: bool = False,
        *,
        keep_rows: bool = False,
    ) -> None:
        """Write a run folder, which `hypkeras.load` opens.

        Args:
            path: The folder.
            labels, names: To keep with the run, in place of those that `fit` was given.
            overwrite: Replace an earlier run there.
            keep_rows: Store the mapped rows, so that the run and its SavedModel can `transform`.
                Whoever gets the folder then gets the data.
        """
        with writing(path, overwrite) as draft:
            self.write(
                draft.folder, labels=labels, names=names, keep_rows=keep_rows, name=draft.name
            )

    def write(
        self,
        folder: Path,
        *,
        labels: Any = None,
        names: Sequence[Any] | None = None,
        keep_rows: bool = False,
        name: str = "",
    ) -> None:
        """Fill an empty `folder`, with `labels`, `names`, `keep_rows`, and a `name` for its page.

        `save` is the safe way to call this.
        """
        scene = self.scene(labels, names)
        stored, served, rows = self._stored(keep_rows)
        about = replace(self._about, names=scene.names, labels=scene.labels, quality=self.quality())
        scene = replace(scene, columns=self._columns(about.quality), title=name or scene.title)
        run = run_files.MapRun(
            model=stored,
            positions=self._positions,
            settings=self.settings(),
            fitted={name: getattr(self, name) for name in _FITTED if hasattr(self, name)},
            about=about,
            history=self.history_,
            rows=rows,
        )
        served.terms = TableTerms(about.names, about.recipe)
        try:
            run_files.write(folder, run, scene, kind=type(self).__name__, served=served)
        finally:
            self._describe(self._about)

    def _stored(self, keep_rows: bool) -> tuple[keras.Model, keras.Model, Any]:
        """The models for a run's Keras file and its SavedModel, and rows that neither can hold."""
        if keep_rows:
            raise ValueError("A parametric map needs no rows to `transform`, so it keeps none.")
        return self.model_, self.model_, None

    def quality(self) -> dict[str, np.ndarray]:
        """How true each point is, by the measures of `evaluation.MapQuality` that come cheaply.

        A run keeps these, as it has no rows to work them out from.
        """
        count, found = len(self._positions), self.mapped_rows()
        if found is not None and 2 * QUALITY_NEIGHBOURS < count <= _MOST_FULLY_JUDGED:
            rows, distance = found
            return vars(map_quality(rows, self.embedding_, metric=distance, geometry=self.geometry))
        if self.neighbours_ is not None:
            return {"recall": recall_of(self.neighbours_, self.embedding_, self.geometry)}
        return self._about.quality

    @classmethod
    def from_run(cls, run: run_files.MapRun) -> Self:
        """The estimator that wrote a `run`."""
        estimator = cls(**run.settings)
        for name, value in run.fitted.items():
            setattr(estimator, name, value)
        estimator.model_ = run.model
        estimator.history_ = run.history
        estimator._positions = run.positions
        estimator._describe(run.about)
        return estimator

    def settings(self) -> dict[str, Any]:
        """The parameters that JSON can hold, which leaves out arrays, functions and encoders."""
        plain = str | numbers.Number | list | tuple | dict | None
        parameters = self.get_params(deep=False)
        kept = {name: value for name, value in parameters.items() if isinstance(value, plain)}
        return json.loads(json.dumps(kept, default=lambda number: np.asarray(number).tolist()))

    def mapped_rows(self, data: Any = None) -> tuple[Any, Distance] | None:
        """The mapped rows and their metric: from `data`, or from the map if it has them."""
        raise NotImplementedError

    def flat_twin(self) -> Self:
        """An unfitted estimator that differs from this one only in mapping into flat space."""
        return clone(self).set_params(geometry="euclidean")

    @property
    def _n_features_out(self) -> int:
        return self._positions.shape[1]

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _job(self, data: Any) -> dict[str, Any]:
        """What a checkpoint must share with this fit."""
        return {**self.settings(), "data": data, "verbose": None, "n_jobs": None}

    def _describe(self, about: About) -> None:
        self._about = about
        self.model_.terms = TableTerms(about.names, about.recipe)

    def _numbers(self, X: Any, reset: bool) -> Any:
        """What scikit-learn can check: a table's numbers, prepared as the mapped ones were."""
        if reset:
            return X.data if isinstance(X, Vectors) else X
        recipe = self._about.recipe
        is_plain = recipe is None and (isinstance(X, pd.DataFrame) or not is_table(X))
        if is_plain or is_graph_embedding(X):
            return X
        vectors = conformed(X, recipe)
        if vectors is not X:
            check_all_kept(vectors)
        return vectors.data
