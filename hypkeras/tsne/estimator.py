"""What the map estimators share: pictures, recentring and run folders."""

from __future__ import annotations

import json
import numbers
import os
from collections.abc import Sequence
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
from hypkeras.basics.labels import as_labels
from hypkeras.geometry import Space
from hypkeras.plots import Page, Scene, draw
from hypkeras.plots.scene import flatten
from hypkeras.runs.fitting import History
from hypkeras.runs.folder import writing
from hypkeras.serving.placement import to_output
from hypkeras.tsne import run_files

_FITTED = "n_features_in_", "feature_names_in_", "kl_divergence_", "n_iter_", "learning_rate_"


class MapEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A fitted map."""

    geometry: str
    random_state: Any
    model_: keras.Model
    history_: History
    kl_divergence_: float
    _positions: np.ndarray  # as training holds them: `radius * direction` if hyperbolic
    _names: Sequence[Any] | None = None
    _labels: Any = None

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

    @property
    def polar_(self) -> np.ndarray:
        """The map as polar points `(count, 1 + dim)`, which `hypkeras.geometry` takes."""
        check_is_fitted(self)
        return geometries.from_tangent(self._positions.astype(float)).numpy()

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> np.ndarray:
        """`fit` on `X` and `y`, and return `embedding_`."""
        return self.fit(X, y, **options).embedding_

    def recentred(self, row: int) -> np.ndarray:
        """`embedding_` as seen from the point of one `row`, which comes to the centre."""
        points = self.polar_
        moved = self.space.recentre(points, points[row])
        return to_output(geometries.to_tangent(moved), self.space).numpy()

    def distances_from(self, row: int) -> np.ndarray:
        """Each point's distance in the map from that of one `row`: from a root, its pseudotime."""
        points = self.polar_
        return self.space.distance(points, points[row]).numpy()

    def scene(self, labels: Any = None, names: Sequence[Any] | None = None) -> Scene:
        """What pictures show.

        Args:
            labels: A class or an amount for each row; by default the `y` of `fit`.
            names: One for each row; by default a DataFrame's index or an embedding's nodes.
        """
        check_is_fitted(self)
        positions = self._positions
        count, dim = positions.shape
        labels = self._labels if labels is None else labels
        names = self._names if names is None else pd.Index(names, dtype=object).tolist()
        if names is not None and len(names) != count:
            raise ValueError(f"There are {len(names):,} names for {count:,} rows.")
        return Scene(
            flatten(positions, keep_length=self.space.curved),
            self.geometry,
            names=names,
            labels=None if labels is None else as_labels(labels, count),
            note=f"The two widest of {dim} dimensions." if dim > 2 else "",
        )

    def plot(
        self, labels: Any = None, axes: Axes | None = None, title: str | None = None
    ) -> Figure:
        """Draw the map, coloured by `labels`. `plots.draw` describes `axes` and `title`."""
        return draw(self.scene(labels), axes=axes, title=title)

    def explore(self, labels: Any = None, names: Sequence[Any] | None = None) -> Page:
        """The interactive page, with `labels` and `names`, which shows itself in a notebook."""
        return Page(self.scene(labels, names))

    def save(
        self,
        path: str | os.PathLike,
        labels: Any = None,
        names: Sequence[Any] | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write a run folder, which `hypkeras.load` opens.

        Args:
            path: The folder.
            labels, names: To keep with the run, in place of those that `fit` was given.
            overwrite: Replace an earlier run there.
        """
        with writing(path, overwrite) as draft:
            self.write(draft.folder, labels=labels, names=names)

    def write(
        self,
        folder: Path,
        *,
        labels: Any = None,
        names: Sequence[Any] | None = None,
        report: dict[str, Any] | None = None,
    ) -> None:
        """Fill an empty `folder`, with any `labels`, `names` and `report` of what was read.

        `save` is the safe way to call this.
        """
        scene = self.scene(labels, names)
        run = run_files.MapRun(
            model=self.model_,
            positions=self._positions,
            settings=self.settings(),
            fitted={name: getattr(self, name) for name in _FITTED if hasattr(self, name)},
            names=None if scene.names is None else list(scene.names),
            labels=scene.labels,
            history=self.history_,
        )
        run_files.write(folder, run, scene, kind=type(self).__name__, report=report or {})

    @classmethod
    def from_run(cls, run: run_files.MapRun) -> Self:
        """The estimator that wrote a `run`."""
        estimator = cls(**run.settings)
        for name, value in run.fitted.items():
            setattr(estimator, name, value)
        estimator.model_ = run.model
        estimator.history_ = run.history
        estimator._positions = run.positions
        estimator._names = run.names
        estimator._labels = run.labels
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

    def _keep_names_and_labels(self, X: Any, y: Any) -> None:
        self._names = None
        self._labels = y
        if is_graph_embedding(X):
            self._names = X.nodes
            self._labels = X.labels if y is None else y
        elif isinstance(X, pd.DataFrame) and not X.index.equals(pd.RangeIndex(len(X))):
            self._names = X.index.tolist()


def is_graph_embedding(data: Any) -> bool:
    # Its class cannot be imported here, because it draws itself with these estimators.
    return hasattr(type(data), "tangent") and hasattr(data, "graph")
