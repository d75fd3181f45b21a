"""The part that the polar optimizers share: finding, summing and writing back a batch's rows."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_positive
from hypkeras.basics.keras_workarounds import is_tracing_for_xla, variable_index
from hypkeras.geometry import Space
from hypkeras.geometry.euclidean import EUCLIDEAN
from hypkeras.geometry.space import space_of


class RowOptimizer(keras.optimizers.Optimizer):
    """Gradient descent that reads and writes only the rows that a gradient names.

    A table of points moves along its Riemannian gradient, as its space says, and any other weight
    moves in a straight line, so one optimizer trains a model that mixes the two.
    `RiemannianAdagrad` describes `curvature`.
    """

    def __init__(self, learning_rate: Any, curvature: float = 1.0, **kwargs: Any) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.curvature = check_positive("curvature", curvature)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "curvature": self.curvature}

    def build(self, variables: Sequence[keras.Variable]) -> None:
        if self.built:
            return
        super().build(variables)
        # `update_step` is handed raw variables, which lack the tag.
        self._spaces = [space_of(variable) for variable in variables]
        self._slots = [
            self.add_variable(variable.shape[:1], dtype="int64", name=f"slots_{index}")
            for index, variable in enumerate(variables)
        ]

    def move(self, space: Space, tangent: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
        """Where the rows `tangent` end up after a step."""
        return space.geodesic_step(tangent, vectors, self.curvature)

    def step(
        self, gradient: tf.Tensor, rate: tf.Tensor, index: int, rows: tf.Tensor | None
    ) -> tf.Tensor:
        """The vectors to move by, for `rows` of the variable numbered `index`."""
        return -rate * gradient

    def update_step(
        self, gradient: tf.Tensor, variable: tf.Variable, learning_rate: tf.Tensor
    ) -> None:
        index = variable_index(self, variable)
        space = self._spaces[index] or EUCLIDEAN
        rows = None
        if isinstance(gradient, tf.IndexedSlices):
            rows, gradient = self._sum_repeats(gradient, self._slots[index])
        tangent = self.read(variable, rows)
        rate = tf.cast(learning_rate, variable.dtype)
        self.write(variable, rows, self.moved(space, tangent, gradient, rate, index, rows))

    def moved(
        self,
        space: Space,
        tangent: tf.Tensor,
        gradient: tf.Tensor,
        rate: tf.Tensor,
        index: int,
        rows: tf.Tensor | None,
    ) -> tf.Tensor:
        """The new values of `rows`, from their old ones and their ordinary gradient."""
        gradient = space.riemannian_gradient(tangent, gradient, self.curvature)
        return self.move(space, tangent, self.step(gradient, rate, index, rows))

    def read(self, variable: tf.Variable, rows: tf.Tensor | None) -> tf.Tensor:
        return tf.convert_to_tensor(variable) if rows is None else tf.gather(variable, rows)

    def write(self, variable: tf.Variable, rows: tf.Tensor | None, values: tf.Tensor) -> None:
        if rows is None:
            variable.assign(values)
        else:
            variable.scatter_update(tf.IndexedSlices(values, rows))

    def _sum_repeats(
        self, gradient: tf.IndexedSlices, slots: keras.Variable
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The rows, and for each the sum over its copies: curved steps do not add up."""
        if not is_tracing_for_xla():
            rows, slot = tf.unique(gradient.indices)
            return rows, tf.math.unsorted_segment_sum(gradient.values, slot, tf.size(rows))
        # XLA needs static shapes, so the copies stay. They agree on a slot by all writing to it.
        rows, count = gradient.indices, tf.size(gradient.indices)
        self.write(slots.value, rows, tf.range(count, dtype=tf.int64))
        slot = tf.cast(self.read(slots.value, rows), tf.int32)
        return rows, tf.gather(tf.math.unsorted_segment_sum(gradient.values, slot, count), slot)
