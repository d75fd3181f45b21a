from __future__ import annotations

from typing import Any, Self

import keras
import tensorflow as tf

from hypkeras.geometry import Geometry
from hypkeras.losses import SampledKLDivergence
from hypkeras.models.guarded_model import GuardedModel
from hypkeras.serving.placement import to_output

_PLAIN_LAYERS = keras.layers.Dense, keras.layers.Flatten, keras.layers.Rescaling


@keras.saving.register_keras_serializable("hypkeras")
class ParametricTSNEModel(GuardedModel):
    """Maps rows to positions through any encoder, trained on `data.neighbour_pairs`.

    Hyperbolic positions are `radius * direction`; the export gives Poincaré coordinates.

    Args:
        scale: What the encoder's output is multiplied by: about the spread of the map, so that
            the encoder itself can work with numbers near 1.
    """

    def __init__(
        self,
        encoder: keras.Layer,
        geometry: Geometry = "euclidean",
        scale: float = 1.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.encoder, self.geometry, self.scale = encoder, geometry, float(scale)
        self.row_shape: tuple[int, ...] | None = None

    def build(self, input_shape: tuple) -> None:
        self.row_shape = tuple(input_shape[1:])
        if not self.encoder.built:
            self.encoder(tf.zeros((1, *self.row_shape)))

    def call(self, rows: tf.Tensor, training: bool = False) -> tf.Tensor:
        return self.scale * self.encoder(rows, training=training)

    def compile_defaults(self) -> dict[str, Any]:
        loss = SampledKLDivergence(geometry=self.geometry)
        # On a CPU, XLA speeds dense layers up but slows convolutions down.
        layers = getattr(self.encoder, "layers", [self.encoder])
        compiled = all(isinstance(layer, _PLAIN_LAYERS) for layer in layers)
        speed = {"steps_per_execution": 50, "jit_compile": compiled}
        return {"optimizer": "adam", "loss": loss, **speed}

    def service(self) -> tf.Module:
        if self.row_shape is None:
            raise ValueError("The model has seen no rows yet, so their shape is unknown.")

        def transform(x: tf.Tensor) -> dict[str, tf.Tensor]:
            x = tf.debugging.check_numerics(x, "The rows must be finite.")
            return {"points": to_output(self(x), self.geometry)}

        service = tf.Module()
        service.weights = [variable.value for variable in self.variables]
        service.transform = tf.function(transform, [tf.TensorSpec([None, *self.row_shape])])
        service.endpoints = {"transform": service.transform}
        return service

    def get_config(self) -> dict[str, Any]:
        encoder = keras.saving.serialize_keras_object(self.encoder)
        own = {"encoder": encoder, "geometry": self.geometry, "scale": self.scale}
        return {**own, "name": self.name, "trainable": self.trainable}

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        encoder = keras.saving.deserialize_keras_object(config["encoder"], custom_objects)
        return cls(**{**config, "encoder": encoder})
