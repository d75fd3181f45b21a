from typing import Any, Self

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.basics.keras_workarounds import nested_layers
from hypkeras.losses import SampledKLDivergence
from hypkeras.models.encoders import Centring
from hypkeras.models.guarded_model import STEPS_PER_EXECUTION, GuardedModel
from hypkeras.serving.encoder_service import EncoderService
from hypkeras.serving.map_service import TableTerms

# On a CPU, XLA speeds these layers up but slows convolutions down.
_PLAIN_LAYERS = keras.layers.Dense, keras.layers.Flatten, keras.layers.Rescaling, Centring


@keras.saving.register_keras_serializable("hypkeras")
class ParametricTSNEModel(GuardedModel):
    """Maps rows `(batch, ...)` to positions `(batch, dim)`, trained on `data.neighbour_pairs`.

    Args:
        encoder: Any Keras model or layer from rows to `dim` numbers, such as `default_encoder`.
        geometry: If `"hyperbolic"`, positions are `radius * direction`, and the export gives
            Poincaré coordinates.
        scale: What the encoder's output is multiplied by: about the spread of the map, so that
            the encoder itself can work with numbers near 1.

    Example:

    ```python
    rows = np.random.default_rng(0).normal(size=(200, 10))
    model = hk.models.ParametricTSNEModel(keras.layers.Dense(2))
    model.compile()
    model.fit(hk.data.neighbour_pairs(rows, hk.affinities.affinities(rows)), verbose=0)
    ```
    """

    terms = TableTerms()

    def __init__(
        self, encoder: keras.Layer, geometry: str = "euclidean", scale: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.encoder = encoder
        self.space = geometries.get(geometry)
        self.geometry = geometry
        self.scale = float(scale)
        self.row_shape: tuple[int, ...] | None = None

    @property
    def row_dtype(self) -> str:
        """What rows should come in: float64 if the encoder computes anything in it."""
        is_double = any(layer.dtype == "float64" for layer in nested_layers(self.encoder))
        return "float64" if is_double else "float32"

    def build(self, input_shape: tuple) -> None:
        self.row_shape = tuple(input_shape[1:])
        if not self.encoder.built:
            self.encoder(tf.zeros((1, *self.row_shape), self.row_dtype))

    def call(self, rows: tf.Tensor, training: bool = False) -> tf.Tensor:
        return self.scale * tf.cast(self.encoder(rows, training=training), self.dtype)

    def compile_defaults(self) -> dict[str, Any]:
        layers = getattr(self.encoder, "layers", [self.encoder])
        return {
            "optimizer": "adam",
            "loss": SampledKLDivergence(geometry=self.geometry),
            "steps_per_execution": STEPS_PER_EXECUTION,
            "jit_compile": all(isinstance(layer, _PLAIN_LAYERS) for layer in layers),
        }

    def optimized_weights(self) -> list[keras.Variable]:
        # An encoder's frozen weights may be a large pretrained network's.
        return self.trainable_variables

    def service(self) -> EncoderService:
        if self.row_shape is None:
            raise ValueError("The model has seen no rows yet, so their shape is unknown.")
        rows = tf.TensorSpec([None, *self.row_shape], self.row_dtype)
        return EncoderService(self, rows, self.space, self.terms)

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "encoder": keras.saving.serialize_keras_object(self.encoder),
            "geometry": self.geometry,
            "scale": self.scale,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        encoder = keras.saving.deserialize_keras_object(config["encoder"], custom_objects)
        return cls(**{**config, "encoder": encoder})
