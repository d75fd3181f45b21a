"""The default encoders of parametric t-SNE."""

from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from sklearn.decomposition import PCA

from hypkeras.basics.precision import full_precision, narrowest_float

# A map folds its data many times over, which depth does more cheaply than width.
_WIDTH = 128
_DEPTH = 6
_MOST_COLUMNS = 64  # directions beyond these principal components only overfit
# Enough rows to find those components, unless they would take more numbers than this.
_SAMPLE_ROWS = 8000
_SAMPLE_NUMBERS = 1 << 25
# Convolutions halve an image, and double its filters, until its side is this short.
_SHORTEST_SIDE = 12
_FIRST_FILTERS = 16
_MOST_FILTERS = 128


@keras.saving.register_keras_serializable("hypkeras")
class Centring(layers.Layer):
    """Subtracts `centre` in float64, which stock layers would first round to float32."""

    def __init__(self, centre: Any, **kwargs: Any) -> None:
        super().__init__(**{**kwargs, "dtype": "float64"})
        self.centre = np.asarray(centre, float)

    def call(self, rows: tf.Tensor) -> tf.Tensor:
        return rows - self.centre

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "centre": self.centre.tolist()}


def default_encoder(rows: np.ndarray, dim: int = 2, seed: int = 0) -> keras.Sequential:
    """A deep, narrow network that takes rows raw, for `ParametricTSNEModel`.

    Images first pass through convolutions, and wide vectors through their principal components,
    which stay fixed. It computes in float32 whatever the dtype policy, as a map needs four digits.

    Args:
        rows: The training data: vectors `(count, columns)`, or images `(count, height, width)`
            with or without a last axis of channels.
        dim: The dimension of the map.
        seed: For the weights.
    """
    random = np.random.default_rng(seed)
    dtype = full_precision()
    is_image = rows.ndim in (3, 4)
    sample_size = min(_SAMPLE_ROWS, _SAMPLE_NUMBERS // rows[0].size)
    sample = rows[np.sort(random.permutation(len(rows))[:sample_size])].astype(float)
    centre = sample.mean(axis=None if is_image else 0)
    sample -= centre
    spread = sample.std() or 1.0

    def seeded() -> dict[str, Any]:
        initializer = keras.initializers.GlorotUniform(seed=int(random.integers(2**31)))
        return {"kernel_initializer": initializer, "dtype": dtype}

    if narrowest_float(rows) == "float64":
        stack = [keras.Input(rows.shape[1:], dtype="float64"), Centring(centre)]
    else:
        centring = layers.Rescaling(1.0, offset=(-centre).tolist(), dtype=dtype)
        stack = [keras.Input(rows.shape[1:]), centring]
    stack.append(layers.Rescaling(float(1 / spread), dtype=dtype))
    if is_image:
        stack.append(layers.Reshape((*rows.shape[1:3], -1), dtype=dtype))
        for shape in _convolution_shapes(side=max(rows.shape[1:3])):
            stack.append(layers.Conv2D(**shape, padding="same", activation="silu", **seeded()))
    stack.append(layers.Flatten(dtype=dtype))
    if not is_image and min(len(sample), sample[0].size) > _MOST_COLUMNS:
        stack.append(_fixed_projection(sample.reshape(len(sample), -1) / spread, seed, dtype))
    stack += [layers.Dense(_WIDTH, activation="silu", **seeded()) for _ in range(_DEPTH)]
    return keras.Sequential([*stack, layers.Dense(dim, **seeded())], name="encoder")


def _convolution_shapes(side: float) -> Iterator[dict[str, int]]:
    filters = _FIRST_FILTERS
    yield {"filters": filters, "kernel_size": 6, "strides": 3}
    while (side := side / 2) > _SHORTEST_SIDE:
        filters = min(2 * filters, _MOST_FILTERS)
        yield {"filters": filters, "kernel_size": 3, "strides": 2}


def _fixed_projection(sample: np.ndarray, seed: int, dtype: str) -> layers.Dense:
    axes = PCA(_MOST_COLUMNS, random_state=seed).fit(sample).components_.T
    projection = layers.Dense(_MOST_COLUMNS, use_bias=False, trainable=False, dtype=dtype)
    projection.build((None, sample.shape[1]))
    projection.set_weights([axes / ((sample @ axes).std() or 1)])
    return projection
