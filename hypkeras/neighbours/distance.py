"""From a metric's name to the object that measures by it."""

from dataclasses import dataclass, field
from typing import Any

from hypkeras.basics.checks import check_positive
from hypkeras.neighbours.dense_metrics import Cosine, Euclidean, Manhattan, Poincare, Tangent
from hypkeras.neighbours.metric import Correlation, Metric, Neighbours
from hypkeras.neighbours.precomputed import Affinity, Precomputed

_METRICS: dict[str, type[Metric]] = {
    "euclidean": Euclidean,
    "cosine": Cosine,
    "manhattan": Manhattan,
    "poincare": Poincare,
    "tangent": Tangent,
    "precomputed": Precomputed,
    "affinity": Affinity,
    "correlation": Correlation,
}
_ALIASES = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}


@dataclass
class Distance:
    """How rows are compared, where a name alone does not say enough.

    Attributes:
        metric: `"euclidean"`, `"cosine"`, `"manhattan"`, `"precomputed"`, `"affinity"` for
            weights, `"poincare"` for points in the ball, `"tangent"` for hyperbolic
            `radius * direction`, or any other metric of scikit-learn's or a function, which are
            slower.
        curvature: For `"poincare"`, the ball has curvature `-curvature` and so radius
            `1 / sqrt(curvature)`.
        parameters: Passed on to a scikit-learn metric.
    """

    metric: Any = "euclidean"
    curvature: float = 1.0
    parameters: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.metric = _ALIASES.get(self.metric, self.metric)
        self.curvature = check_positive("curvature", self.curvature)
        metric = as_metric(self)
        if self.curvature != 1 and not isinstance(metric, Poincare):
            raise ValueError(f"`curvature` is for the metric 'poincare', not {self.metric!r}.")
        if self.parameters and metric.is_served:
            raise ValueError(f"The metric {self.metric!r} takes no parameters.")


def as_distance(metric: Any) -> Distance:
    return metric if isinstance(metric, Distance) else Distance(metric)


def as_metric(metric: Any) -> Metric:
    """From a name, a function or a `Distance`."""
    distance = as_distance(metric)
    metric_class = _METRICS.get(distance.metric, Metric)
    return metric_class(distance.metric, distance.parameters, distance.curvature)


def find_neighbours(
    data: Any, k: int, distance: Any, seed: int | None = 0, threads: int | None = None
) -> Neighbours:
    """The nearest other rows of each row. The search is approximate for many dense rows.

    Args:
        data: `(count, columns)`, dense or sparse.
        k: How many neighbours to find for each.
        distance: A metric's name, or a `Distance`.
        seed: For the approximate search.
        threads: By default, as many as there are cores.
    """
    return as_metric(distance).neighbours(data, k, seed, threads)
