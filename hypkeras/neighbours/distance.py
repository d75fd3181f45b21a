"""Checking a table of vectors, and bringing it into the form that its metric is searched in."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypkeras import geometry
from hypkeras.basics.checks import check_positive

_ALIASES = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}
FAST_METRICS = ("euclidean", "cosine", "manhattan", "poincare", "tangent")


@dataclass
class Distance:
    """How rows are compared.

    Attributes:
        metric: `"euclidean"`, `"cosine"`, `"manhattan"`, `"precomputed"`, `"poincare"` for points
            in the ball, `"tangent"` for hyperbolic `radius * direction`, or any other metric
            of scikit-learn's, which is slower.
        curvature: For `"poincare"`, the ball has curvature `-curvature` and so radius
            `1 / sqrt(curvature)`.
        parameters: Passed on to a scikit-learn metric.
    """

    metric: Any = "euclidean"
    curvature: float = 1.0
    parameters: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.curvature = check_positive("curvature", self.curvature)
        if self.curvature != 1 and self.metric != "poincare":
            raise ValueError(f"`curvature` is for the metric 'poincare', not {self.metric!r}.")
        if self.parameters and self.metric in FAST_METRICS:
            raise ValueError(f"The metric {self.metric!r} takes no parameters.")
        self.metric = _ALIASES.get(self.metric, self.metric)

    def check(self, data: Any) -> None:
        """Refuse rows that this metric cannot measure."""
        check_finite(data)
        if self.metric == "cosine":
            filled = np.ravel((data != 0).sum(axis=1)) > 0
            if not filled.all():
                raise ValueError(
                    f"Row {filled.argmin()} is all zero, so it has no cosine distance."
                )
        elif self.metric == "poincare":
            lengths = np.linalg.norm(self.dense(data).astype(float), axis=1)
            outside = lengths * np.sqrt(self.curvature) >= 1
            if outside.any():
                raise ValueError(
                    f"Row {outside.argmax()} has length {lengths[outside.argmax()]:.9g}, but "
                    f"Poincaré coordinates lie strictly inside radius {self.curvature**-0.5:.9g}."
                )
        elif self.metric == "precomputed" and data.min() < 0:
            raise ValueError(f"Negative values in data cannot be distances. Found {data.min()}.")

    def dense(self, data: Any) -> np.ndarray:
        return data.toarray() if sp.issparse(data) else data

    def coordinates(self, data: Any) -> np.ndarray:
        """Dense rows of about unit size: unit vectors for cosine, tangent vectors if hyperbolic."""
        data = self.dense(data)
        if self.metric == "poincare":
            ball = data.astype(float) * np.sqrt(self.curvature)
            return geometry.to_tangent(geometry.from_poincare(ball)).numpy()
        if self.metric == "tangent":
            return np.ascontiguousarray(data, float)
        if self.metric == "cosine":
            data = data / abs(data).max(axis=1, keepdims=True).astype(float)
            return np.ascontiguousarray(data / np.linalg.norm(data, axis=1, keepdims=True))
        # Squares must fit float32. A power of two changes no digit, and no result.
        exponent = np.frexp(np.max(data.max(axis=0) / 2 - data.min(axis=0) / 2))[1]
        return np.ascontiguousarray(np.ldexp(data, 20 - exponent) if abs(exponent) > 20 else data)


def check_finite(data: Any) -> None:
    values = data.data if sp.issparse(data) else data
    if (
        values.size == 0
        or values.dtype.kind != "f"
        or np.isfinite([values.min(), values.max()]).all()
    ):
        return
    entries = sp.coo_array(data) if sp.issparse(data) else None
    at = np.isfinite(values if entries is None else entries.data).argmin()
    row, *column = (
        np.unravel_index(at, data.shape) if entries is None else (c[at] for c in entries.coords)
    )
    raise ValueError(
        f"The data must not contain NaN or infinity. Row {row}, column "
        f"{', '.join(map(str, column))} (counting from 0) is {data[(row, *column)]}."
    )
