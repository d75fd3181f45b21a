"""Stops the import, with the setting to change, unless Keras runs on TensorFlow."""

_WRONG_BACKEND = (
    "hypkeras needs Keras's TensorFlow backend, but Keras is set to {!r}. Set the environment "
    "variable KERAS_BACKEND=tensorflow before Keras is first imported, or change `backend` in "
    "~/.keras/keras.json."
)

try:
    import keras
except ModuleNotFoundError as error:
    if error.name not in ("jax", "torch", "openvino"):
        raise
    raise ImportError(_WRONG_BACKEND.format(error.name)) from error

if keras.config.backend() != "tensorflow":
    raise ImportError(_WRONG_BACKEND.format(keras.config.backend()))
