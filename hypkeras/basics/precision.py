"""Which floating-point type is wide enough, for a layer or for a table of rows."""

from typing import Any

import keras
import numpy as np
from numpy.typing import ArrayLike

# Of float32's seven digits, a column this far from zero keeps three for its own spread.
_MOST_SPREADS_FROM_ZERO = 1e4
_SAMPLE_ROWS = 1000  # plenty for a median


def full_precision(dtype: Any = None) -> str:
    """What a layer or model with this dtype policy computes in: float32, or float64 if it says so.

    In float16, distances overflow from radius 6, and in bfloat16 they have two digits.
    """
    variable_dtype = keras.dtype_policies.get(dtype).variable_dtype
    if dtype is not None and variable_dtype not in ("float32", "float64"):
        raise ValueError(f"Geometry needs a `dtype` of float32 or float64. Received: {dtype!r}")
    return "float64" if variable_dtype == "float64" else "float32"


def far_offset(rows: ArrayLike) -> np.ndarray:
    """What to subtract from each row before a cast to float32, as for timestamps.

    It is the median of each column that lies far from zero beside its spread, and else 0.
    """
    rows = np.asarray(rows)
    sample = rows[:: len(rows) // _SAMPLE_ROWS + 1].astype(float)
    median = np.median(sample, axis=0)
    deviations = abs(sample - median)
    typical = np.median(deviations, axis=0)
    spread = np.where(typical > 0, typical, deviations.max(axis=0))
    spread = np.where(spread > 0, spread, 1)
    return np.where(abs(median) > _MOST_SPREADS_FROM_ZERO * spread, median, 0)


def narrowest_float(rows: np.ndarray) -> str:
    """`"float64"` if float32 would blur the differences between the rows, else `"float32"`."""
    if np.can_cast(rows.dtype, np.float32):
        return "float32"
    return "float64" if far_offset(rows).any() else "float32"
