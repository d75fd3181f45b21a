"""Everything that works around Keras or TensorFlow, and the only file to use their private names.

tests/test_keras_workarounds.py checks that each of those names still exists.
"""

import inspect
import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf

HOST = "/CPU:0"
_TENSOR_ALIGNMENT = 64  # bytes


class MendedModel(keras.Model):
    """A `keras.Model` on which several steps a call, and several workers, change no answer."""

    steps_per_execution: int
    _traced_for: Any = None

    def fit(self, *args: Any, **kwargs: Any) -> keras.callbacks.History:
        options = named_arguments(keras.Model.fit, args, kwargs)
        if isinstance(options.get("x"), tf.data.Dataset):
            options.setdefault("shuffle", False)  # or Keras warns that it cannot shuffle one
        with self._stepping_exactly(
            options.get("steps_per_epoch"), options.get("validation_steps")
        ):
            return super().fit(**options)

    def evaluate(self, *args: Any, **kwargs: Any) -> Any:
        options = named_arguments(keras.Model.evaluate, args, kwargs)
        with self._stepping_exactly(options.get("steps")):
            return super().evaluate(**options)

    def predict(self, *args: Any, **kwargs: Any) -> Any:
        # Here Keras would trace each of the steps of a call separately, which takes seconds.
        with self._stepping_exactly(1):
            return super().predict(*args, **kwargs)

    def trace_key(self) -> tuple:
        """Whatever a traced step has taken to be constant. A change has it traced again."""
        return self.steps_per_execution, [id(weight) for weight in self.trainable_weights]

    @contextmanager
    def _stepping_exactly(self, *step_counts: int | None) -> Iterator[None]:
        """Keras rounds each of the counts up to a multiple of `steps_per_execution`."""
        wanted = self.steps_per_execution
        common = math.gcd(*(count for count in step_counts if count and count > 0))
        self.steps_per_execution = _closest_divisor(common, wanted)
        if self.trace_key() != self._traced_for:
            self.train_function = self.test_function = None
            # Keras would turn a list into a tracked one, and look for layers in it.
            object.__setattr__(self, "_traced_for", self.trace_key())
        try:
            with quietly():
                yield
        finally:
            self.steps_per_execution = wanted

    def compile_from_config(self, config: dict[str, Any]) -> None:
        # Keras skips this step for a model with a `compile` of its own.
        self.compile(**keras.saving.deserialize_keras_object(config))

    def compute_metrics(self, *args: Any, **kwargs: Any) -> dict[str, tf.Tensor]:
        logs = super().compute_metrics(*args, **kwargs)
        strategy = self.distribute_strategy
        if not isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy):
            return logs
        if strategy.num_replicas_in_sync == len(strategy.extended.worker_devices):
            return logs
        # Across workers Keras averages logs along their first axis, which a scalar lacks.
        return {name: value[None] for name, value in logs.items()}

    def _maybe_symbolic_build(self, *args: Any, **kwargs: Any) -> None:
        # Under a strategy Keras would use up a pass of the data here, and across workers it fails.
        if not (self.compiled and self.optimizer.built):
            super()._maybe_symbolic_build(*args, **kwargs)


def named_arguments(method: Callable, args: tuple, kwargs: dict[str, Any]) -> dict[str, Any]:
    """The arguments after `self` of a call to a class's `method`, all by name."""
    names = inspect.signature(partial(method, None)).bind_partial(*args).arguments
    return dict(**names, **kwargs)


def _closest_divisor(number: int, wanted: int) -> int:
    """The divisor of `number` that is closest in ratio to `wanted`. Everything divides 0."""
    if number % wanted == 0:
        return wanted
    small = [one for one in range(1, math.isqrt(number) + 1) if number % one == 0]
    divisors = small + [number // one for one in small]
    return min(divisors, key=lambda divisor: abs(math.log(divisor / wanted)))


def gather_rows(weight: keras.Variable, ids: tf.Tensor) -> tf.Tensor:
    """Rows of a weight, and NaN for an id out of range."""
    # `keras.ops.take` would copy the whole table on every call outside XLA.
    rows = tf.gather(weight.value, ids)
    # TensorFlow refuses an id out of range, but XLA quietly takes the nearest row instead.
    known = (ids >= 0) & (ids < weight.shape[0])
    return nan_unless(known[..., None], rows)


def nan_unless(valid: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
    """The only way to object under XLA, which drops assertions."""
    return values + tf.cast(tf.where(valid, 0.0, math.nan), values.dtype)


def compiled_if(is_worth_it: bool, function: Callable) -> Callable:
    """A part of a step under XLA, where a loop on the host keeps the whole step from it."""
    return tf.function(function, jit_compile=True, autograph=False) if is_worth_it else function


def viewed(*tensors: tf.Tensor) -> list[np.ndarray]:
    """Arrays on the tensors' own memory. `numpy()` would copy them."""
    return [np.asarray(memoryview(tensor)) for tensor in tensors]


def shareable(count: int, dtype: type) -> np.ndarray:
    """An empty vector whose memory `shared` can hand to TensorFlow."""
    size = count * np.dtype(dtype).itemsize
    room = np.empty(size + _TENSOR_ALIGNMENT, np.uint8)
    first = -room.ctypes.data % _TENSOR_ALIGNMENT
    # SciPy copies a slice of an array that has twice its length, which bytes would seem to have.
    return np.frombuffer(room[first : first + size].data, dtype)


def shared(array: np.ndarray) -> tf.Tensor:
    """A tensor on the array's own memory, if that is `shareable`. Converting would copy twice."""
    if array.ctypes.data % _TENSOR_ALIGNMENT:
        return tf.convert_to_tensor(array)
    return tf.experimental.dlpack.from_dlpack(array.__dlpack__())


def is_tracing_for_xla() -> bool:
    return tf.__internal__.get_enclosing_xla_context() is not None


def variable_index(optimizer: keras.Optimizer, variable: tf.Variable) -> int:
    """Its place among those that `build` was given. `update_step` is handed only raw variables."""
    return optimizer._get_variable_index(variable)


def nested_layers(layer: keras.Layer) -> list[keras.Layer]:
    """The layer and all those inside it, at any depth."""
    return layer._flatten_layers()


def is_graph_of_layers(layer: keras.Layer) -> bool:
    """Whether it is a Sequential or Functional model. Keras does not export the latter's class."""
    return isinstance(layer, keras.Sequential | keras.Function)


@contextmanager
def outside_strategy() -> Iterator[None]:
    """Step out of any `tf.distribute` scope, for which TensorFlow has no public way."""
    graph = tf.compat.v1.get_default_graph()
    strategies = graph._distribution_strategy_stack
    creators = graph._variable_creator_stack
    if tf.distribute.has_strategy():
        graph._distribution_strategy_stack = []
        graph._variable_creator_stack = []
    try:
        yield
    finally:
        graph._distribution_strategy_stack = strategies
        graph._variable_creator_stack = creators


@contextmanager
def on_host() -> Iterator[None]:
    """For work that no replica can share, and whose loops read their tensors from main memory."""
    with outside_strategy(), tf.device(HOST):
        yield


@contextmanager
def quietly() -> Iterator[None]:
    """Keep TensorFlow from setting up the user's logging, and from warning of intended traces."""

    def is_news(record: logging.LogRecord) -> bool:
        # It counts the first traces of separate models as one function's.
        return "triggered tf.function retracing" not in record.getMessage()

    root = logging.getLogger()
    # absl calls `logging.basicConfig` if the root has no handler, after which the user's is void.
    stand_in = logging.StreamHandler()
    stand_in.setLevel(logging.WARNING)
    if not root.handlers:
        root.addHandler(stand_in)
    tf.get_logger().addFilter(is_news)
    try:
        yield
    finally:
        tf.get_logger().removeFilter(is_news)
        root.removeHandler(stand_in)
