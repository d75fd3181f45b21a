"""Making a suggested parent's probability the share of such suggestions that are right."""

import math
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.preprocessing import normalize

from hypkeras.layers.polar_prototypes import LEAST_LOG_COSH

# About a parent's `log cosh d`. Measuring from here keeps the slope and the power independent.
_TYPICAL_LOG_COSH = 0.15
# What the weights keep to where there are few examples: the log of the logit's slope at that
# distance, the power, and the weights of log(1 + children) and of having no children.
_PRIOR = np.log(60.0), 2.0, 0.9, -0.5
_PRIOR_PRECISION = 2.0
_BOUNDS = (0, 8), (0.5, 6), (None, None), (None, None)


@dataclass(frozen=True)
class Calibration:
    """A candidate's logit is `bias - sharpness * (log cosh d) ** power`."""

    weights: tuple[float, ...] = _PRIOR
    loss: float = math.inf

    @property
    def power(self) -> float:
        return self.weights[1]

    @property
    def sharpness(self) -> float:
        return math.exp(self.weights[0]) * _TYPICAL_LOG_COSH ** (1 - self.power) / self.power

    def bias(self, sizes: np.ndarray) -> np.ndarray:
        """Of candidates that have these numbers of children."""
        return _size_terms(sizes) @ np.array(self.weights[2:], np.float32)


def _size_terms(sizes: np.ndarray) -> np.ndarray:
    return np.stack([np.log1p(sizes), sizes == 0], axis=-1).astype(np.float32)


def calibrate(log_cosh: np.ndarray, sizes: np.ndarray, is_parent: sp.csr_array) -> Calibration:
    """A softmax regression on held-out `(items, candidates)`. Several parents share an item."""
    targets = sp.coo_array(normalize(is_parent.astype(float), norm="l1"))
    logs = np.log(np.maximum(log_cosh, LEAST_LOG_COSH))
    size_terms = _size_terms(sizes)

    def loss_and_slope(weights: np.ndarray) -> tuple[float, np.ndarray]:
        trial = Calibration(tuple(weights.tolist()))
        falls = trial.sharpness * np.exp(trial.power * logs)
        log_chances = log_softmax(trial.bias(sizes) - falls, axis=1)
        errors = np.exp(log_chances)
        errors[targets.coords] -= targets.data
        pulls = errors * falls
        by_slope = -pulls.sum(dtype=float)
        by_power = -(pulls * logs).sum(dtype=float)
        by_power -= by_slope * (math.log(_TYPICAL_LOG_COSH) + 1 / trial.power)
        excess = weights - _PRIOR
        slope = [by_slope, by_power, *(errors.sum(axis=0) @ size_terms)] + _PRIOR_PRECISION * excess
        loss = _PRIOR_PRECISION * excess @ excess / 2 - targets.data @ log_chances[targets.coords]
        return loss / len(logs), slope / len(logs)

    best = minimize(loss_and_slope, _PRIOR, jac=True, method="L-BFGS-B", bounds=_BOUNDS, tol=1e-4)
    return Calibration(tuple(best.x.tolist()), float(best.fun))
