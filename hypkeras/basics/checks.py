"""Argument checks whose errors give the rule and the value received."""

import math
import numbers
from collections.abc import Collection
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.machine import usable_memory


class TooLargeError(MemoryError, ValueError):
    """A request that cannot fit in memory."""


def check_count(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"`{name}` must be an integer of at least {least}. Received: {value!r}")
    return int(value)


def check_positive(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"`{name}` must be a finite number above 0. Received: {value!r}")
    return float(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"`{name}` must be one of {listed}. Received: {value!r}")


def check_memory(needed: float, purpose: str) -> None:
    """Refuse at once what would only fail later, or swap the machine to a halt."""
    total = usable_memory()
    if needed > total:
        raise TooLargeError(
            f"There is not enough memory for {purpose}: it takes about {needed / 1e9:,.1f} GB, "
            f"and there are {total / 1e9:,.1f} GB to use."
        )


def check_finite(data: Any) -> None:
    """Of a dense or a sparse array."""
    values = data.data if sp.issparse(data) else data
    if values.size == 0 or values.dtype.kind != "f":
        return
    if np.isfinite([values.min(), values.max()]).all():
        return
    if sp.issparse(data):
        entries = sp.coo_array(data)
        first = np.isfinite(entries.data).argmin()
        row, *column = (axis[first] for axis in entries.coords)
    else:
        row, *column = np.unravel_index(np.isfinite(data).argmin(), data.shape)
    raise ValueError(
        f"The data must not contain NaN or infinity. Row {row}, column "
        f"{', '.join(map(str, column))} (counting from 0) is {data[(row, *column)]}."
    )
