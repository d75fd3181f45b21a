"""How compiled loops read the rows of `Space.pair_features`."""

import numpy as np

from hypkeras.basics.threads import kernel

GROWTH, SHRINKAGE, REACH, FIRST_AXIS = range(4)


@kernel(forceinline=True)
def cosh_from_chord(a: np.ndarray, b: np.ndarray, chord: float) -> float:
    """`1 + separation`, given the squared distance between the two rows' axes."""
    radial = a[GROWTH] * b[SHRINKAGE] + a[SHRINKAGE] * b[GROWTH]
    return (radial + a[REACH] * b[REACH] * chord) * np.float32(0.5)


@kernel(forceinline=True)
def cosh_between(a: np.ndarray, b: np.ndarray) -> float:
    chord = 0.0
    for axis in range(FIRST_AXIS, len(a)):
        chord += (a[axis] - b[axis]) ** 2
    return cosh_from_chord(a, b, chord)
