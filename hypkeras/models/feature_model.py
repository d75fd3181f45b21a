from collections.abc import Sequence
from typing import Any, Self

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.basics.checks import check_positive
from hypkeras.geometry.space import log_products
from hypkeras.layers.polar_prototypes import raised
from hypkeras.models.guarded_model import GuardedModel


@keras.saving.register_keras_serializable("hypkeras")
class FeatureModel(GuardedModel):
    """Trains encoders to put each query nearer to its match than to rivals that a batch shares.

    It maps `(queries, matches, rivals, offsets)` to logits `(queries, 1 + rivals)`, the match's
    first, so every label is 0. The first three are rows for the encoders. `offsets` are added to
    the logits: a prior, or a large negative number to strike a rival out.

    Args:
        encoder: A layer or model from rows to polar points, such as one that ends in `ToPolar`.
        candidate_encoder: Another, for matches and rivals; by default the same.
        sharpness, power: A logit is `-sharpness * (log cosh d) ** power`.
        geometry: `"hyperbolic"` or `"euclidean"`.

    Example:

    ```python
    encoder = keras.Sequential([keras.Input((5,)), keras.layers.Dense(2), hk.layers.ToPolar()])
    model = hk.models.FeatureModel(encoder)
    model.compile()
    rows, rivals = np.random.default_rng(0).normal(size=(2, 32, 5)).astype("float32")
    model.train_on_batch((rows, rows + 0.1, rivals, np.zeros((32, 33), "float32")), np.zeros(32))
    ```
    """

    def __init__(
        self,
        encoder: keras.Layer,
        candidate_encoder: keras.Layer | None = None,
        sharpness: float = 2.0,
        geometry: str = "hyperbolic",
        power: float = 1.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.encoder = encoder
        self.candidate_encoder = candidate_encoder
        self.sharpness = check_positive("sharpness", sharpness)
        self.power = check_positive("power", power)
        self.space = geometries.get(geometry)

    def compile(self, *args: Any, **kwargs: Any) -> None:
        # Loading builds the encoders only after this model is made. Unless it then counts as
        # built, its optimizer has nowhere to put the state that was saved.
        self.built = all(layer.built for layer in self.layers)
        super().compile(*args, **kwargs)

    def call(self, inputs: Sequence[tf.Tensor], training: bool = False) -> tf.Tensor:
        queries, matches, rivals, offsets = inputs
        encode = self.encoder if self.candidate_encoder is None else self.candidate_encoder
        left, _ = self.space.product_factors(self.encoder(queries, training=training))
        candidates = encode(tf.concat([matches, rivals], axis=0), training=training)
        _, right = self.space.product_factors(candidates)
        count = tf.shape(queries)[0]
        to_matches = log_products(left[:, None], right[:count, None])[:, 0]
        to_rivals = log_products(left, right[count:])
        log_cosh = tf.concat([to_matches, to_rivals], axis=1)
        return tf.cast(offsets, log_cosh.dtype) - self.sharpness * raised(log_cosh, self.power)

    def compile_defaults(self) -> dict[str, Any]:
        return {
            "optimizer": keras.optimizers.Adam(),
            "loss": keras.losses.SparseCategoricalCrossentropy(from_logits=True, dtype="float32"),
            "jit_compile": False,
            "auto_scale_loss": False,
        }

    def export(self, *args: Any, **kwargs: Any) -> None:
        raise ValueError("A `FeatureModel` is only for training. Export its `encoder`.")

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "encoder": keras.saving.serialize_keras_object(self.encoder),
            "candidate_encoder": keras.saving.serialize_keras_object(self.candidate_encoder),
            "sharpness": self.sharpness,
            "power": self.power,
            "geometry": self.space.name,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        return cls(**keras.saving.deserialize_keras_object(config, custom_objects))
