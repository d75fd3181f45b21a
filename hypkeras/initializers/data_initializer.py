"""What the initializers that are worked out from data have in common."""

from dataclasses import fields, is_dataclass
from typing import Any, Self

import keras
import numpy as np
import scipy.sparse as sp
import tensorflow as tf

from hypkeras.affinities import Affinities, Distance
from hypkeras.graphs.graph import Graph

# Configurations name these classes, and no others are made from one.
_RECORDS = {record.__name__: record for record in (Graph, Affinities, Distance)}


class DataInitializer(keras.initializers.Initializer):
    """A dataclass whose `values` start a table that has a row for each node or row of its data."""

    holds_data = True

    @property
    def count(self) -> int:
        """The number of rows that it has values for."""
        raise NotImplementedError

    def values(self, dim: int) -> np.ndarray:
        """The start as an array `(count, dim)`."""
        raise NotImplementedError

    def __call__(self, shape: tuple[int, ...], dtype: str | None = None) -> tf.Tensor:
        if len(shape) != 2 or shape[0] != self.count:
            raise ValueError(
                f"This {type(self).__name__} starts a table of {self.count:,} rows. "
                f"Received shape {tuple(shape)}."
            )
        return tf.constant(self.values(shape[1]).astype(dtype or keras.config.floatx(), copy=False))

    def get_config(self) -> dict[str, Any]:
        return _plain_fields(self)

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**_restored_fields(config))


def _plain_fields(record: Any) -> dict[str, Any]:
    # A graph's attributes and report say nothing about a start.
    names = [one.name for one in fields(record) if one.name not in ("attributes", "report")]
    return {name: _plain(getattr(record, name)) for name in names}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {"record": type(value).__name__, "fields": _plain_fields(value)}
    if sp.issparse(value):
        matrix = sp.csr_array(value)
        parts = matrix.data, matrix.indices, matrix.indptr
        return {"sparse": [_plain(part) for part in parts], "shape": list(matrix.shape)}
    if isinstance(value, np.ndarray):
        return {"array": value.tolist(), "dtype": value.dtype.name}
    return value


def _restored_fields(plain: dict[str, Any]) -> dict[str, Any]:
    return {name: _restored(value) for name, value in plain.items()}


def _restored(value: Any) -> Any:
    match value:
        case {"record": name, "fields": plain}:
            return _RECORDS[name](**_restored_fields(plain))
        case {"sparse": parts, "shape": shape}:
            return sp.csr_array(tuple(map(_restored, parts)), shape=shape)
        case {"array": values, "dtype": dtype}:
            return np.array(values, dtype)
    return value
