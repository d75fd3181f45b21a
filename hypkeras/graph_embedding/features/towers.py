"""The small encoders that both uses of features train."""

import keras
import numpy as np

from hypkeras.layers import ToPolar

STRUCK_OUT = -1e9  # an offset that leaves a rival no chance


def linear(kernel: np.ndarray, bias: np.ndarray | None = None) -> keras.layers.Dense:
    """A layer that starts as `rows @ kernel + bias`."""
    layer = keras.layers.Dense(kernel.shape[1], kernel_initializer="zeros", dtype="float32")
    layer.build((None, len(kernel)))
    layer.set_weights([kernel, np.zeros(kernel.shape[1]) if bias is None else bias])
    return layer


def to_sphere(radius: float) -> list[keras.Layer]:
    """Layers from vectors to points that lie their way, all at about one `radius`."""
    return [
        keras.layers.UnitNormalization(dtype="float32"),
        keras.layers.Rescaling(float(radius), dtype="float32"),
        ToPolar(),
    ]


def chain(columns: int, layers: list[keras.Layer], dtype: str = "float32") -> keras.Sequential:
    return keras.Sequential([keras.Input((columns,), dtype=dtype), *layers])
