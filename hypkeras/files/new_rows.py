"""New rows for a trained map or encoder, brought into the form that the first ones had."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.names import listed
from hypkeras.files.recipe import Recipe
from hypkeras.files.vector_file import read_vectors
from hypkeras.files.vector_table import Vectors

# A typical cell of the table lies within this many standard deviations of its column's mean.
_FARTHEST_TYPICAL = 3.0


def is_table(source: Any) -> bool:
    return isinstance(source, str | os.PathLike | pd.DataFrame | Vectors)


def conformed(source: Any, recipe: Recipe | None) -> Vectors:
    """From a file, a DataFrame, `Vectors` or an array. Without a `recipe`, nothing is scaled."""
    if isinstance(source, Vectors):
        return _redone(source, recipe)
    if is_table(source):
        return read_vectors(source, like=recipe, scale=None if recipe else False)
    if recipe is None or sp.issparse(source):
        return Vectors(source)
    values = np.asarray(source)
    is_ready = values.ndim != 2 or values.shape[1] != len(recipe.fill) or _is_scaled(values, recipe)
    return Vectors(values if is_ready else recipe.apply(values), recipe=recipe)


def check_all_kept(vectors: Vectors) -> None:
    """For answers that come in the rows' order, without their names."""
    if vectors.kept is not None and "empty" in vectors.report["skipped"]:
        empty = np.flatnonzero(~vectors.kept).tolist()
        raise ValueError(f"The rows {listed(empty)}, counting from 0, are empty. Leave them out.")


def _redone(vectors: Vectors, recipe: Recipe | None) -> Vectors:
    """They were scaled by their own table, where they must be scaled by the first."""
    own = vectors.recipe
    if recipe is None or own is None or vars(own) == vars(recipe):
        return vectors
    values = own.undo(vectors.data)
    if own.numbers and recipe.numbers and not (own.lists or own.categories):
        frame = pd.DataFrame(values, columns=own.numbers)
        is_titled = isinstance(own.numbers[0], str) and isinstance(recipe.numbers[0], str)
        values = read_vectors(frame, like=recipe).data if is_titled else recipe.apply(values)
    elif own.categories == recipe.categories:
        values = recipe.apply(values)
    else:
        raise ValueError("Its categories differ from the first table's. Give the table itself.")
    return replace(vectors, data=values, recipe=recipe)


def _is_scaled(values: np.ndarray, recipe: Recipe) -> bool:
    """Whether an array is `read_vectors(...).data`, and not in the table's own units."""
    if not recipe.is_scaled:
        return False
    as_raw, as_scaled = (np.nanmean(abs(one)) for one in (recipe.apply(values), values))
    return bool(as_scaled < _FARTHEST_TYPICAL / 2 < as_raw)
