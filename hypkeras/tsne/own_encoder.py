"""A copy of the user's encoder, which trains repeatably and leaves theirs as it was."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.keras_workarounds import is_graph_of_layers, nested_layers
from hypkeras.basics.precision import far_offset
from hypkeras.models.encoders import Centring

# An encoder with one of these expects its rows as they are.
_CENTRING_LAYERS = keras.layers.Normalization, keras.layers.Rescaling, Centring
_MOST_ROUNDING = 0.05  # of a column's spread, beyond which neighbours become one row


def trainable_copy(encoder: keras.Layer, rows: np.ndarray, seed: int) -> keras.Layer:
    """Built for `rows`. Whatever weights the encoder has are kept, and `seed` draws the rest."""
    layers = nested_layers(encoder)
    classes = {type(layer).__name__: type(layer) for layer in layers}
    offset = far_offset(rows)
    centres_itself = any(isinstance(layer, _CENTRING_LAYERS) for layer in layers)
    if centres_itself and not any(layer.dtype == "float64" for layer in layers):
        _check_float32_is_enough(rows, offset)
    originals: dict[keras.Layer, keras.Layer] = {}
    with _seeded(seed), keras.saving.custom_object_scope(classes):
        copy = _copied(encoder, originals)
        if offset.any() and not centres_itself:
            inputs = keras.Input(rows.shape[1:], dtype="float64")
            copy = keras.Sequential([inputs, Centring(offset), copy])
        copy(rows[:2].astype(np.float32))
    for layer, original in originals.items():
        layer.set_weights(original.get_weights())
    return copy


def _copied(layer: keras.Layer, originals: dict[keras.Layer, keras.Layer]) -> keras.Layer:
    """Notes in `originals` whose weights each new layer should get once it is built."""
    if is_graph_of_layers(layer):
        return keras.models.clone_model(layer, clone_function=lambda one: _copied(one, originals))
    # Neither a bare operation nor a lambda has weights, and a lambda has no safe configuration.
    if isinstance(layer, keras.layers.Lambda) or not isinstance(layer, keras.Layer):
        return layer
    if layer.weights and not layer.built:  # a configuration would lose its trained parts
        return _OwnWeights(layer)
    try:
        copy = type(layer).from_config(layer.get_config())
    except NotImplementedError, TypeError, ValueError:
        return _OwnWeights(layer)
    if layer.weights:
        originals[copy] = layer
    return copy


class _OwnWeights(keras.Layer):
    """Runs the code of a layer that cannot be made again, on copies of its variables."""

    def __init__(self, layer: keras.Layer) -> None:
        super().__init__(autocast=False)
        self.lender = lambda: layer  # an attribute would make its variables this layer's too

    def build(self, input_shape: tuple) -> None:
        layer = self.lender()
        if not layer.built:
            layer(tf.zeros([1, *input_shape[1:]]))
        self.trained = [self._copy_of(one) for one in layer.trainable_variables]
        self.state = [self._copy_of(one) for one in layer.non_trainable_variables]

    def call(self, inputs: tf.Tensor, training: bool = False) -> tf.Tensor:
        layer = self.lender()
        outputs, state = layer.stateless_call(self.trained, self.state, inputs, training=training)
        for variable, value in zip(self.state, state, strict=True):
            variable.assign(value)
        return outputs

    def compute_output_spec(self, inputs: Any, training: bool = False) -> Any:
        return self.lender().compute_output_spec(inputs)

    def _copy_of(self, original: keras.Variable) -> keras.Variable:
        copy = self.add_weight(
            original.shape, "zeros", original.dtype, trainable=original.trainable
        )
        copy.assign(original)
        return copy


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Keras gives an initializer or a dropout that has no seed one from Python's generator."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)


def _check_float32_is_enough(rows: np.ndarray, offset: np.ndarray) -> None:
    if not offset.any():
        return
    spread = rows.std(axis=0)
    rounding = np.spacing(abs(offset).astype(np.float32))
    if ((spread > 0) & (rounding > _MOST_ROUNDING * spread)).any():
        raise ValueError(
            f"The rows lie as far as {abs(offset).max():.3g} from zero, and the encoder rounds "
            "them to float32 before it centres them, which loses their differences. Subtract "
            "their mean first, or leave the centring to `ParametricTSNE`."
        )
