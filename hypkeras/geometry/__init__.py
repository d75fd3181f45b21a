"""Public. Hyperbolic geometry of curvature -1 in any dimension, in differentiable operations.

A *point* has shape `(..., 1 + dim)`: its distance from the origin, then its unit direction.
A *vector* at a point has shape `(..., dim)`. It is given in the origin's axes, carried out
along the radius, so its length is its ordinary norm wherever it sits.

Every function broadcasts, keeps the dtype of its input, and has finite values and gradients at
the origin, at coincident points and at radius 30. docs/geometry.md states the precision.
"""

from hypkeras.geometry.measures import (
    centre,
    distance,
    get,
    inner_product,
    midpoint,
    product_factors,
    recentre,
    separation,
)
from hypkeras.geometry.moves import exponential_map, logarithmic_map, polar_step, transport
from hypkeras.geometry.points import (
    angle,
    from_hyperboloid,
    from_poincare,
    from_tangent,
    polar,
    split,
    to_hyperboloid,
    to_poincare,
    to_tangent,
)
from hypkeras.geometry.space import Space

__all__ = [
    "Space",
    "angle",
    "centre",
    "distance",
    "exponential_map",
    "from_hyperboloid",
    "from_poincare",
    "from_tangent",
    "get",
    "inner_product",
    "logarithmic_map",
    "midpoint",
    "polar",
    "polar_step",
    "product_factors",
    "recentre",
    "separation",
    "split",
    "to_hyperboloid",
    "to_poincare",
    "to_tangent",
    "transport",
]
