"""Argument checks whose errors give the rule and the value received."""

from __future__ import annotations

import math
import numbers
from collections.abc import Collection

import psutil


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
    total = psutil.virtual_memory().total
    if needed > total:
        raise TooLargeError(
            f"There is not enough memory for {purpose}: it takes about {needed / 1e9:,.0f} GB, "
            f"and this machine has {total / 1e9:,.0f} GB."
        )
