from typing import Any

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.basics.checks import check_count, check_positive
from hypkeras.geometry.points import checked, from_tangent_within, to_tangent
from hypkeras.layers.moderation import moderated
from hypkeras.layers.precise_layer import PreciseLayer
from hypkeras.layers.to_polar import MAX_RADIUS


@keras.saving.register_keras_serializable("hypkeras")
class PolarDense(PreciseLayer):
    """Turns polar points `(..., 1 + any)` into polar points `(..., 1 + dim)`.

    As in Ganea et al. (2018), a kernel acts on `radius * direction`, and the bias then slides the
    whole space, which keeps all distances.

    Args:
        dim: The dimension of the new points, at least 2.
        activation: Applied after the kernel, as `keras.layers.Dense` takes it.
        use_bias: Whether to learn the slide.
        max_radius: The bound on the radius before the slide, as in `ToPolar`.
        geometry: `"hyperbolic"` or `"euclidean"`.
        kernel_initializer, kernel_regularizer: As in `keras.layers.Dense`.
    """

    def __init__(
        self,
        dim: int,
        activation: Any = None,
        use_bias: bool = True,
        max_radius: float = MAX_RADIUS,
        geometry: str = "hyperbolic",
        kernel_initializer: Any = "glorot_uniform",
        kernel_regularizer: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.dim = check_count("dim", dim, least=2)
        self.activation = keras.activations.get(activation)
        self.use_bias = use_bias
        self.max_radius = check_positive("max_radius", max_radius)
        self.space = geometries.get(geometry)
        self.kernel_initializer = keras.initializers.get(kernel_initializer)
        self.kernel_regularizer = keras.regularizers.get(kernel_regularizer)
        self.supports_masking = True

    def build(self, input_shape: tuple) -> None:
        self.kernel = self.add_weight(
            name="kernel",
            shape=(input_shape[-1] - 1, self.dim),
            initializer=self.kernel_initializer,
            regularizer=self.kernel_regularizer,
        )
        if self.use_bias:
            self.bias = self.add_weight(name="bias", shape=(self.dim,), initializer="zeros")

    def call(self, points: tf.Tensor) -> tf.Tensor:
        points, kernel = self.widened(points, self.kernel.value)
        vectors = self.activation(keras.ops.matmul(to_tangent(checked(points)), kernel))
        points = from_tangent_within(vectors, self.max_radius)
        if self.use_bias:
            points = self.space.translate(points, tf.cast(self.bias.value, points.dtype))
        return moderated(points)

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape[:-1], 1 + self.dim)

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "dim": self.dim,
            "activation": keras.activations.serialize(self.activation),
            "use_bias": self.use_bias,
            "max_radius": self.max_radius,
            "geometry": self.space.name,
            "kernel_initializer": keras.initializers.serialize(self.kernel_initializer),
            "kernel_regularizer": keras.regularizers.serialize(self.kernel_regularizer),
        }
