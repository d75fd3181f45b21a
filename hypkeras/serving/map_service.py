"""What an exported map answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from hypkeras.files.recipe import Recipe
from hypkeras.layers import PairKernel
from hypkeras.neighbours.metric import Metric
from hypkeras.serving.name_table import NAMES, NameTable
from hypkeras.serving.placement import NEIGHBOURS, place, to_output

ROWS_KEY = "search/rows/.ATTRIBUTES/VARIABLE_VALUE"  # where a SavedModel keeps the mapped rows


@dataclass(frozen=True)
class TableTerms:
    """What a model does not know of its table: the rows' `names`, and how they were prepared."""

    names: Sequence[Any] | None = None
    recipe: Recipe | None = None

    def prepared(self, rows: tf.Tensor) -> tf.Tensor:
        """In float64, from rows in the table's own units."""
        rows = tf.cast(rows, tf.float64)
        if self.recipe is not None:
            rows = tf.where(tf.math.is_nan(rows), np.array(self.recipe.fill), rows)
        if self.recipe is not None and self.recipe.scale is not None:
            rows = (rows - np.array(self.recipe.centre)) / np.array(self.recipe.scale)
        return tf.debugging.check_numerics(rows, "The rows must be finite.")


class MapService(tf.Module):
    """Gives a map's points by id and, once it has `learn_rows`, places new rows each by itself."""

    def __init__(self, positions: tf.Tensor, kernel: PairKernel, terms: TableTerms) -> None:
        super().__init__()
        self.space, self.width, self.terms = kernel.space, kernel.width, terms
        self.positions = tf.Variable(positions, trainable=False)
        names = range(self.positions.shape[0]) if terms.names is None else terms.names
        self.find = NameTable([str(name) for name in names])
        self.embed = tf.function(self._embed, [NAMES], autograph=False)
        self.transform: Any = None

    def learn_rows(self, kept: np.ndarray, metric: Metric) -> None:
        rows = metric.served_rows(kept)
        self.k = min(NEIGHBOURS, len(kept))
        self.search = metric.served_search(compact(kept, rows.dtype.name))
        self.transform = tf.function(self._transform, [rows], autograph=False)

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        placing = {} if self.transform is None else {"transform": self.transform}
        return {**placing, "embed": self.embed}

    def _embed(self, ids: tf.Tensor) -> dict[str, tf.Tensor]:
        rows, known = self.find(ids)
        points = to_output(tf.gather(self.positions, rows), self.space)
        return {"points": points * tf.cast(known[:, None], points.dtype), "known": known}

    def _transform(self, x: tf.Tensor) -> dict[str, tf.Tensor]:
        rows, distances = self.search(self.terms.prepared(x), self.k)
        positions = place(tf.gather(self.positions, rows), distances, self.space, self.width)
        return {"points": to_output(positions, self.space)}


def compact(rows: np.ndarray, float_type: str) -> np.ndarray:
    """In the narrowest integers that lose nothing, as for pixels and counts, or else floats."""
    low, high = rows.min(initial=0), rows.max(initial=0)
    for kind in (np.uint8, np.int8, np.int16):
        fits = np.iinfo(kind).min <= low and high <= np.iinfo(kind).max
        if fits and np.array_equal(whole := rows.astype(kind), rows):
            return whole
    return rows.astype(float_type, copy=False)
