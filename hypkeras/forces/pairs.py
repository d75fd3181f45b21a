"""The logistic loss of a list of pairs and its gradient, in one pass over the list."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from hypkeras.basics.threads import kernel, pieces, run_all
from hypkeras.forces.elementary import log, logistic, single
from hypkeras.geometry.features import FIRST_AXIS, GROWTH, REACH, SHRINKAGE, cosh_from_chord

# Each part sums into a table of its own. Their number is fixed, so that the number of threads
# does not change the result.
_PARTS = 4
_CHUNK = 512  # pairs whose rows stay in the fastest cache between the two passes over them
_NEGLIGIBLE_ERROR = 1e-5  # most pairs are soon this well placed, and need no second pass


class PairGradient(NamedTuple):
    """The mean loss, and its slopes for the features and for the threshold."""

    loss: float
    features: np.ndarray
    threshold: float


def pair_gradient(
    features: np.ndarray,
    threshold: float,
    sharpness: float,
    pairs: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
) -> PairGradient:
    """For the logits `sharpness * (threshold - log cosh d)` of `Space.pair_features`."""
    if pairs.min() < 0 or pairs.max() >= len(features):  # the loop indexes by them, unchecked
        raise ValueError(f"The pairs must be of ids below {len(features):,}, and not negative.")
    loop = partial(_loop(features.shape[1]), features, single(threshold), single(sharpness))
    parts = pieces(len(pairs), -(-len(pairs) // _PARTS))
    results = run_all([partial(loop, pairs[some], labels[some], weights[some]) for some in parts])
    losses, slopes, errors = zip(*results, strict=True)
    slope = slopes[0]
    for other in slopes[1:]:
        slope += other
    slope *= sharpness / len(pairs)
    return PairGradient(sum(losses) / len(pairs), slope, sharpness * sum(errors) / len(pairs))


@cache
def _loop(width: int) -> Callable:
    @kernel
    def loop(
        features: np.ndarray,
        threshold: float,
        sharpness: float,
        pairs: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray,
    ) -> tuple[float, np.ndarray, float]:
        slope = np.zeros_like(features)
        chords = np.empty(_CHUNK, features.dtype)
        coshes = np.empty(_CHUNK, np.float32)
        errors = np.empty(_CHUNK, np.float32)
        total_loss = total_error = 0.0
        for begin in range(0, len(pairs), _CHUNK):
            chunk = pairs[begin : begin + _CHUNK]
            for place in range(len(chunk)):
                a, b = features[np.uint32(chunk[place, 0])], features[np.uint32(chunk[place, 1])]
                chord = a[0] * single(0)
                for axis in range(FIRST_AXIS, width):
                    chord += (a[axis] - b[axis]) ** 2
                chords[place] = chord
                coshes[place] = cosh_from_chord(a, b, chord)
            some = slice(begin, begin + len(chunk))
            loss, error = _errors(coshes, threshold, sharpness, labels[some], weights[some], errors)
            total_loss += loss
            total_error += error
            for place in range(len(chunk)):
                if abs(errors[place]) < _NEGLIGIBLE_ERROR:
                    continue
                row_a, row_b = np.uint32(chunk[place, 0]), np.uint32(chunk[place, 1])
                a, b = features[row_a], features[row_b]
                factor = single(-0.5) * errors[place] / coshes[place]
                turn = single(2) * factor * a[REACH] * b[REACH]
                for axis in range(FIRST_AXIS, width):
                    push = turn * (a[axis] - b[axis])
                    slope[row_a, axis] += push
                    slope[row_b, axis] -= push
                for own, other in ((row_a, b), (row_b, a)):
                    slope[own, GROWTH] += factor * other[SHRINKAGE]
                    slope[own, SHRINKAGE] += factor * other[GROWTH]
                    slope[own, REACH] += factor * other[REACH] * chords[place]
        return total_loss, slope, total_error

    return loop


@kernel
def _errors(
    coshes: np.ndarray,
    threshold: float,
    sharpness: float,
    labels: np.ndarray,
    weights: np.ndarray,
    errors: np.ndarray,
) -> tuple[float, float]:
    """Fill in the weighted slope of the loss by each logit. Return the loss and their sum."""
    loss = total = single(0)
    for place in range(len(labels)):
        logit = sharpness * (threshold - log(coshes[place]))
        chance, softplus = logistic(logit)
        loss += weights[place] * (softplus - labels[place] * logit)
        errors[place] = weights[place] * (chance - labels[place])
        total += errors[place]
    return loss, total
