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
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from hypkeras import geometry
from hypkeras.basics.labels import as_labels
from hypkeras.graph_embedding.exports import axes_frame
from hypkeras.plots import Page, Scene, draw
from hypkeras.plots.scene import flatten
from hypkeras.runs import contents
from hypkeras.runs.fitting import History
from hypkeras.runs.folder import writing
from hypkeras.runs.manifest import write_manifest
from hypkeras.serving.placement import to_output


class MapEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A fitted map.

    Attributes:
        embedding_: The map of the training rows; Poincaré coordinates if it is hyperbolic.
        model_: The trained Keras model.
        history_: The logs of each epoch.
    """

    geometry: geometry.Geometry
    random_state: Any
    model_: keras.Model
    history_: History
    _positions: np.ndarray
    _names: Sequence[Any] | None = None
    _labels: Any = None

    @property
    def _n_features_out(self) -> int:
        return self.embedding_.shape[1]

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> np.ndarray:
        return self.fit(X, y, **options).embedding_

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _job(self, data: Any) -> dict[str, Any]:
        """What a checkpoint must share with this fit."""
        return {**self.settings(), "data": data, "verbose": None, "n_jobs": None}

    def _keep(self, positions: np.ndarray) -> None:
        self._positions = positions
        self.embedding_ = to_output(positions, self.geometry).numpy()

    def recentred(self, row: int) -> np.ndarray:
        """`embedding_` as seen from one of its points, which comes to the centre."""
        points = self.polar_
        if self.geometry == "euclidean":
            return self.embedding_ - self.embedding_[row]
        return geometry.to_poincare(geometry.recentre(points, points[row])).numpy()

    def distances_from(self, row: int) -> np.ndarray:
        """Each point's distance in the map from one: from a lineage's root, its pseudotime."""
        points = self.polar_
        return geometry.distance(points, points[row], self.geometry).numpy()

    @property
    def polar_(self) -> np.ndarray:
        """The map as the points that `hypkeras.geometry` takes."""
        check_is_fitted(self)
        return geometry.from_tangent(self._positions.astype(float)).numpy()

    def scene(self, labels: Any = None, names: Sequence[Any] | None = None) -> Scene:
        check_is_fitted(self)
        count, dim = self._positions.shape
        labels = self._labels if labels is None else as_labels(labels, count)
        names = self._names if names is None else pd.Index(names, dtype=object).tolist()
        if names is not None and len(names) != count:
            raise ValueError(f"There are {len(names):,} names for {count:,} rows.")
        note = f"The two widest of {dim} dimensions." if dim > 2 else ""
        positions = flatten(self._positions, keep_length=self.geometry == "hyperbolic")
        return Scene(positions, self.geometry, names, labels, note=note)

    def plot(
        self, labels: Any = None, axes: Axes | None = None, title: str | None = None
    ) -> Figure:
        """Draw the map, coloured by a class or a value for each row."""
        return draw(self.scene(labels), axes, title)

    def explore(self, labels: Any = None, names: Sequence[Any] | None = None) -> Page:
        """The interactive page, which shows itself in a notebook."""
        return Page(self.scene(labels, names))

    def save(
        self,
        path: str | os.PathLike,
        labels: Any = None,
        names: Sequence[Any] | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write a run folder, which `hypkeras.load` opens."""
        scene = self.scene(labels, names)
        with writing(path, overwrite) as draft:
            self.write(draft.folder, scene)

    def write(self, folder: Path, scene: Scene, report: dict[str, Any] | None = None) -> None:
        """Fill an empty folder. `save` is the safe way to call this."""
        arrays = {"points": self.embedding_, "positions": self._positions}
        frame = axes_frame(self.embedding_)
        if scene.labels is not None:
            frame.insert(0, "label", scene.labels.texts())
        frame.insert(0, "id", pd.Series(scene.names or range(len(frame)), dtype=object))
        if scene.names is not None:
            arrays |= contents.name_arrays("ids", scene.names)
        np.savez(folder / "embedding.npz", allow_pickle=False, **arrays)
        contents.write_csv(folder / "embedding.csv", frame)
        contents.write_labels(folder, scene.labels)
        contents.write_pictures(folder, scene)
        contents.write_model(folder, self.model_, self.history_, scene.labels)
        names = "n_features_in_", "feature_names_in_", "kl_divergence_", "n_iter_", "learning_rate_"
        fitted = {
            name: np.asarray(vars(self)[name]).tolist() for name in names if name in vars(self)
        }
        write_manifest(
            folder,
            type(self).__name__,
            settings=self.settings(),
            input=report or {},
            fitted=fitted,
            history=self.history_,
        )

    def settings(self) -> dict[str, Any]:
        """The parameters that JSON can hold, which leaves out arrays, functions and encoders."""
        plain = str | numbers.Number | list | tuple | dict | None
        kept = {name: one for name, one in self.get_params(False).items() if isinstance(one, plain)}
        return json.loads(json.dumps(kept, default=lambda number: np.asarray(number).tolist()))

    @classmethod
    def read(cls, folder: Path, manifest: dict[str, Any]) -> Self:
        estimator = cls(**manifest["settings"])
        for name, value in manifest["fitted"].items():
            setattr(estimator, name, np.array(value, object) if isinstance(value, list) else value)
        estimator.model_, estimator.history_ = contents.read_model(folder), manifest["history"]
        with np.load(folder / "embedding.npz") as stored:
            estimator._keep(stored["positions"])
            estimator._names = contents.stored_names(stored, "ids")
        estimator._labels = contents.read_stored_labels(folder, len(estimator.embedding_))
        return estimator
