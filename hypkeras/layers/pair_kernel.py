import math
from typing import Any

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.basics.checks import check_positive
from hypkeras.geometry import from_tangent, split, to_poincare
from hypkeras.geometry.vectors import join
from hypkeras.layers.precise_layer import PreciseLayer

# Axis by axis is exact, but beyond this many axes one matrix product is far cheaper.
_MOST_SEPARATE_AXES = 4


@keras.saving.register_keras_serializable("hypkeras")
class PairKernel(PreciseLayer):
    """Turns positions `(count, dim)` into the log-similarity of every pair, `(count, count)`.

    The kernel is `(1 + s / tail) ** -tail`, where `s` is the squared distance in units of `width`.
    `losses.KLDivergence` normalises it, and has an example.

    Args:
        tail: 1 is t-SNE, less is a heavier tail, and `math.inf` is SNE's Gaussian.
        geometry: If `"hyperbolic"`, positions are `radius * direction`, and `s` uses the chord
            `2 sinh(d / 2)` for the distance; docs/maps.md says why.
        width: The distance at which t-SNE's kernel has fallen to a half.
    """

    def __init__(
        self, tail: float = 1.0, geometry: str = "euclidean", width: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.tail = tail if tail == math.inf else check_positive("tail", tail)
        self.space = geometries.get(geometry)
        self.geometry = geometry
        self.width = check_positive("width", width)
        self.built = True

    @property
    def is_gaussian(self) -> bool:
        return self.tail == math.inf

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this kernel."""
        return {"tail": self.tail, "geometry": self.geometry, "width": self.width}

    def coordinates(self, positions: tf.Tensor) -> tf.Tensor:
        """`positions` as `hypkeras.forces` takes them; curved ones end in a column of scales."""
        unit = self.width if self.is_gaussian else self.width * math.sqrt(self.tail)
        if not self.space.curved:
            return positions if unit == 1 else positions / unit
        points = from_tangent(positions)
        radius, _ = split(points)
        return join(to_poincare(points) * (2 / unit), (1 + tf.cosh(radius)) / 2)

    def between(self, a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        """The log-similarities `(...)` of positions `a` and `b` `(..., dim)` that broadcast."""
        axes_a = tf.unstack(self.coordinates(a), axis=-1)
        axes_b = tf.unstack(self.coordinates(b), axis=-1)
        scale = axes_a.pop() * axes_b.pop() if self.space.curved else 1.0
        squared = sum(tf.square(x - y) for x, y in zip(axes_a, axes_b, strict=True))
        return self._log_kernel(scale * squared)

    def call(self, positions: tf.Tensor) -> tf.Tensor:
        (positions,) = self.widened(positions)
        if self.space.curved or positions.shape[-1] <= _MOST_SEPARATE_AXES:
            return self.between(positions[:, None], positions[None])
        centred = self.coordinates(positions - tf.reduce_mean(positions, axis=0))
        lengths = tf.reduce_sum(tf.square(centred), axis=-1)
        products = tf.matmul(centred, centred, transpose_b=True)
        return self._log_kernel(tf.nn.relu(lengths[:, None] + lengths - 2 * products))

    def _log_kernel(self, squared: tf.Tensor) -> tf.Tensor:
        return -squared if self.is_gaussian else -self.tail * tf.math.log(1 + squared)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), **self.settings}
