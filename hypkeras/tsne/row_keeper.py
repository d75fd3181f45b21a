"""The part of `TSNE` that needs the mapped rows: placing new ones, and what a run stores."""

import copy
import os
from dataclasses import replace
from functools import partial
from typing import Any, Self

import keras
import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from hypkeras.affinities import Distance
from hypkeras.basics.keras_workarounds import on_host
from hypkeras.basics.threads import pieces, run_all
from hypkeras.files.new_rows import conformed, is_table
from hypkeras.files.vector_file import read_vectors
from hypkeras.files.vector_table import Vectors
from hypkeras.neighbours.distance import as_metric
from hypkeras.serving.placement import NEIGHBOURS, place, to_output
from hypkeras.tsne import additions, kept_rows, run_files
from hypkeras.tsne.estimator import MapEstimator

_ROWS_PLACED_AT_ONCE = 2500  # their neighbours' pairs then fit the processor's cache
_NO_ROWS = (
    "This needs the rows that were mapped, and the run does not hold them. Give them with --rows "
    "(`hk.load(run, rows=...)` in Python), or make the run with --keep-rows (`keep_rows=True`)."
)


class RowKeeper(MapEstimator):
    # Rows that the model cannot keep: very wide sparse ones, or those of a slow metric.
    _rows: Any = None

    @property
    def _threads(self) -> int:
        raise NotImplementedError

    def _distance(self) -> Distance:
        raise NotImplementedError

    def _read(self, X: Any, reset: bool) -> tuple[Any, Distance]:
        raise NotImplementedError

    def transform(self, X: Any) -> np.ndarray:
        """Place the rows of `X` in the fixed map, each without regard to the others.

        If the map was made from a table, a file or a DataFrame is prepared as that was.
        """
        check_is_fitted(self)
        return to_output(self._placed(*self._read(X, reset=False)), self.space).numpy()

    def novelty(self, X: Any) -> np.ndarray:
        """How unlike the mapped rows each row of `X` is. Above 1, do not trust its place.

        It is the distance to its 5 nearest, over what 99% of the mapped rows stay within.
        """
        check_is_fitted(self)
        mapped, distance = self._needed_rows()
        data, _ = self._read(X, reset=False)
        return additions.novelty(as_metric(distance), mapped, data, self._threads)

    @on_host()
    def add_rows(self, X: Any) -> Self:
        """A new map that also has the rows of `X`, with a column `novelty`. No old point moves."""
        check_is_fitted(self)
        mapped, distance = self._needed_rows()
        # A map of a plain array takes a DataFrame as plain numbers too.
        is_plain_frame = isinstance(X, pd.DataFrame) and self.recipe is None
        new = conformed(X, self.recipe) if is_table(X) and not is_plain_frame else None
        data, _ = self._read(new or X, reset=False)
        scores = additions.novelty(as_metric(distance), mapped, data, self._threads)
        grown = copy.copy(self)
        grown.model_ = self.model_.like(np.vstack([self._positions, self._placed(data, distance)]))
        grown.neighbours_ = None
        grown._describe(
            additions.about_both(self._about, mapped.shape[0], new or Vectors(data), scores)
        )
        grown._remember(additions.stacked([mapped, data]), distance)
        return grown

    @on_host()
    def restore_rows(self, rows: Any) -> None:
        """Give a loaded map its `rows` back, as `hypkeras.load` does. Any others are refused."""
        is_several = isinstance(rows, list) and all(map(is_table, rows))
        parts = [self._as_first_read(part) for part in (rows if is_several else [rows])]
        data, distance = zip(*(self._read(part, reset=False) for part in parts), strict=True)
        together, known = additions.stacked(list(data)), self.mapped_rows()
        expected = self._about.checksum or (known and kept_rows.checksum(known[0]))
        if expected is None:
            raise ValueError("The run has no checksum of its rows, so they cannot be handed back.")
        if kept_rows.checksum(together) != expected:
            raise ValueError(
                f"These are not the {len(self._positions):,} mapped rows, in their order: "
                "their checksum differs."
            )
        if len(parts) == 1 and isinstance(parts[0], Vectors):
            self._about = replace(self._about, genes=parts[0].genes)
        if known is None:
            self._remember(together, distance[0])

    def _as_first_read(self, rows: Any) -> Any:
        """A file is read with the sheet or the array that was chosen from it before."""
        if not isinstance(rows, str | os.PathLike):
            return conformed(rows, self._about.recipe) if self._about.recipe else rows
        recipe, options = self._about.recipe, self._about.report.get("options", {})
        return read_vectors(rows, like=recipe, scale=None if recipe else False, **options)

    def mapped_rows(self, data: Any = None) -> tuple[Any, Distance] | None:
        if data is not None:
            return self._read(self._as_first_read(data), reset=False)
        distance = self._fitted_distance()
        if as_metric(distance).takes_distances or self._lacks_function:
            return None
        if self.model_.distance is not None:
            return self.model_.memory.view(), distance
        return None if self._rows is None else (self._rows, distance)

    @classmethod
    @on_host()
    def from_run(cls, run: run_files.MapRun) -> Self:
        """The estimator that wrote a `run`."""
        estimator = super().from_run(run)
        if run.rows is not None:
            rows = run.rows.astype(np.result_type(run.rows.dtype, np.float32), copy=False)
            estimator._remember(rows, estimator._fitted_distance())
        return estimator

    def _fitted_distance(self) -> Distance:
        """A graph embedding or a graph of affinities brings its own."""
        name = getattr(self, "metric_", self.metric)
        if self.model_.distance is not None:
            return self.model_.distance
        return self._distance() if name in (None, self._distance().metric) else Distance(name)

    @property
    def _lacks_function(self) -> bool:
        return getattr(self, "metric_", "") is None and not callable(self.metric)

    def _needed_rows(self) -> tuple[Any, Distance]:
        if self._lacks_function:
            raise ValueError("A run holds no function. Give it again, by `set_params(metric=...)`.")
        if as_metric(self._fitted_distance()).takes_distances:
            raise ValueError("This needs rows of coordinates, and the map was made from a graph.")
        if (found := self.mapped_rows()) is None:
            raise ValueError(_NO_ROWS)
        return found

    @on_host()
    def _placed(self, data: Any, distance: Distance) -> np.ndarray:
        metric = as_metric(distance)
        metric.check(data)
        if distance.metric != self._fitted_distance().metric:
            raise ValueError("Give `transform` what `fit` had: both arrays, or both embeddings.")
        mapped = None if metric.takes_distances else self._needed_rows()[0]
        positions = self._positions
        k = min(NEIGHBOURS, len(positions))
        rows, distances = metric.nearest_among(mapped, data, k, self._threads)
        place_among = partial(place, space=self.space, width=self.model_.kernel.width)
        tasks = [
            partial(place_among, positions[rows[some]], distances[some].astype(float))
            for some in pieces(len(rows), _ROWS_PLACED_AT_ONCE)
        ]
        return np.vstack(run_all(tasks, self._threads))

    def _remember(self, data: Any, distance: Distance) -> None:
        metric = as_metric(distance)
        kept = None if self._lacks_function else metric.rows_to_keep(data)
        self._rows = data.copy() if kept is None and not metric.takes_distances else None
        if kept is not None:
            self.model_.remember(kept, distance)

    @on_host()
    def _stored(self, keep_rows: bool) -> tuple[keras.Model, keras.Model, Any]:
        found = self.mapped_rows()
        if keep_rows and found is None and not as_metric(self._fitted_distance()).takes_distances:
            raise ValueError(_NO_ROWS)
        if found is None:  # what it remembers of precomputed distances is only their number
            return self.model_, self.model_, None
        self._about = replace(self._about, checksum=kept_rows.checksum(found[0]))
        bare = self.model_.like()
        if keep_rows and self._rows is None:
            return bare, self.model_, None
        return bare, bare, self._rows if keep_rows else None
