"""A logarithm and a power that loops can vectorise, which they cannot the C library's."""

from typing import Any

import numpy as np

from hypkeras.basics.threads import kernel

single: Any = np.float32


@kernel(forceinline=True)
def log(x: float) -> float:
    """For positive float32, to about 1e-7."""
    bits = single(x).view(np.int32)
    # This leaves a mantissa between √½ and √2. Without the inner cast, numba works in 64 bits.
    exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)
    mantissa = np.int32(bits - (exponent << 23)).view(np.float32)
    ratio = (mantissa - single(1)) / (mantissa + single(1))
    square = ratio * ratio
    series = single(2) + square * (
        single(2 / 3) + square * (single(2 / 5) + square * single(2 / 7))
    )
    return single(exponent) * single(0.6931471805599453) + ratio * series


@kernel(forceinline=True)
def power(x: float, exponent: float) -> float:
    """For float32 `x` in (0, 1] and a positive exponent, to about 1e-5."""
    binary = max(single(exponent) * log(x) * single(1.4426950408889634), single(-100))
    whole = np.int32(binary - single(0.5))
    rest = (binary - single(whole)) * single(0.6931471805599453)
    series = single(1 / 6) + rest * (single(1 / 24) + rest * single(1 / 120))
    series = single(1) + rest * (single(1) + rest * (single(0.5) + rest * series))
    return series * np.int32((whole + 127) << 23).view(np.float32)


@kernel(forceinline=True)
def logistic(logit: float) -> tuple[float, float]:
    """The sigmoid of a float32 `logit`, and its softplus."""
    odds = power(single(1 / np.e), abs(logit))
    chance = (single(1) if logit > 0 else odds) / (single(1) + odds)
    return chance, max(logit, single(0)) + log(single(1) + odds)
