import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.checks import check_count, check_positive
from hypkeras.geometry.points import checked, from_tangent, to_tangent
from hypkeras.geometry.space import log_products
from hypkeras.layers.distance_score import DistanceScore

LEAST_LOG_COSH = 1e-7  # float32 resolves no less, and at 0 a power may have no slope


@keras.saving.register_keras_serializable("hypkeras")
class PolarPrototypes(DistanceScore):
    """Turns polar points `(..., 1 + dim)` into logits `(..., classes)`, one for each class's point.

    A logit is `-sharpness * (log cosh d) ** power`, so the likeliest class is the nearest.

    Args:
        classes: The number of points to learn, or given points `(classes, 1 + dim)`, such as rows
            of `embedding.points`. Given ones stay where they are unless `trainable=True`.
        sharpness: How fast a logit falls with distance.
        geometry: `"hyperbolic"`, or `"euclidean"`, where `1 + d² / 2` stands for `cosh d`.
        use_bias: Add a learned number to each class's logit.
        initializer: For `radius * direction` of learned points; by default they start at about
            radius 1.
        power: Above 1, near classes are told apart less sharply and far ones more so.
    """

    def __init__(
        self,
        classes: Any,
        sharpness: float = 2.0,
        geometry: str = "hyperbolic",
        use_bias: bool = False,
        initializer: Any = None,
        power: float = 1.0,
        **kwargs: Any,
    ) -> None:
        given = _as_tangent(classes) if np.ndim(classes) else None
        if given is not None:
            kwargs = {"trainable": False, "dtype": given.dtype.name, **kwargs}
        super().__init__(sharpness, geometry, **kwargs)
        self.classes = check_count("classes", classes if given is None else len(given))
        self.use_bias = use_bias
        self.power = check_positive("power", power)
        self.initializer = keras.initializers.get(initializer)
        self.supports_masking = True
        self.dim = 0  # until the points are given, or an input shows it
        if given is not None:
            self._add_weights(dim=given.shape[1])
            self.table.assign(given)

    @property
    def points(self) -> tf.Tensor:
        """The classes' points, `(classes, 1 + dim)`."""
        return from_tangent(self.table.value)

    def build(self, input_shape: tuple) -> None:
        dim = input_shape[-1] - 1
        if not self.dim:
            self._add_weights(dim)
        if dim != self.dim:
            raise ValueError(
                f"The classes' points have {self.dim} dimensions, so the input's last axis must be "
                f"{1 + self.dim} long, as `ToPolar` makes it from {self.dim}. Received shape "
                f"{input_shape}."
            )

    def _add_weights(self, dim: int) -> None:
        self.dim = dim
        start = self.initializer or keras.initializers.RandomNormal(stddev=1 / math.sqrt(dim))
        self.table = self.add_weight(name="tangent", shape=(self.classes, dim), initializer=start)
        self.table.space = self.space  # for the optimizers, as in `PolarEmbedding`
        if self.use_bias:
            self.bias = self.add_weight(name="bias", shape=(self.classes,), initializer="zeros")

    def call(self, points: tf.Tensor) -> tf.Tensor:
        # Far out, a product needs float64, and directions that are of unit length in float64.
        tangent = tf.cast(to_tangent(checked(points)), tf.float64)
        left, _ = self.space.product_factors(from_tangent(tf.reshape(tangent, [-1, self.dim])))
        _, right = self.space.product_factors(from_tangent(tf.cast(self.table.value, tf.float64)))
        logits = -self.sharpness * raised(log_products(left, right), self.power)
        if self.use_bias:
            logits += tf.cast(self.bias.value, logits.dtype)
        logits = tf.reshape(logits, tf.concat([tf.shape(points)[:-1], [self.classes]], axis=0))
        return tf.ensure_shape(logits, self.compute_output_shape(points.shape))

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape[:-1], self.classes)

    def compute_output_spec(self, points: keras.KerasTensor) -> keras.KerasTensor:
        return keras.KerasTensor(self.compute_output_shape(points.shape), dtype="float32")

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "classes": self.classes,
            "power": self.power,
            "use_bias": self.use_bias,
            "initializer": keras.initializers.serialize(self.initializer),
        }


def raised(log_cosh: tf.Tensor, power: float) -> tf.Tensor:
    floored = tf.abs(log_cosh) + LEAST_LOG_COSH  # rounding can leave it just below 0
    return log_cosh if power == 1 else tf.exp(power * tf.math.log(floored))


def _as_tangent(points: Any) -> np.ndarray:
    if np.ndim(points) != 2 or np.shape(points)[1] < 3:
        raise ValueError(
            "`classes` must be a count, or points `(classes, 1 + dim)` with a `dim` of at least 2. "
            f"Received shape {np.shape(points)}."
        )
    return to_tangent(checked(points)).numpy()
