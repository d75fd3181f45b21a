from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_positive
from hypkeras.optimizers.row_optimizer import RowOptimizer

FIRST_SUM = 1e-8  # far below any squared gradient, so that a first step has the rate's length


@keras.saving.register_keras_serializable("hypkeras")
class RiemannianAdagrad(RowOptimizer):
    """Riemannian descent that slows each point by the gradient it has seen so far.

    A point keeps one sum of squared gradient lengths, since axes mean nothing on a curved space.
    Ordinary weights get ordinary Adagrad.

    Args:
        learning_rate: The length of a point's first step, which no later one exceeds.
        initial_accumulator_value: What each sum starts from.

    Every optimizer here also takes a `curvature`: steps are taken as if the space had curvature
    `-curvature`. 1 is exact. Far from the origin an exact step hardly turns a point, and a
    smaller value turns it more.
    """

    def __init__(
        self, learning_rate: Any = 0.5, initial_accumulator_value: float = FIRST_SUM, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.initial_accumulator_value = check_positive(
            "initial_accumulator_value", initial_accumulator_value
        )

    def build(self, variables: Sequence[keras.Variable]) -> None:
        if self.built:
            return
        super().build(variables)
        self._accumulators = [
            self.add_variable(
                (variable.shape[0], 1) if self._spaces[index] else variable.shape,
                keras.initializers.Constant(self.initial_accumulator_value),
                dtype=variable.dtype,
                name=f"accumulator_{index}",
            )
            for index, variable in enumerate(variables)
        ]

    def step(
        self, gradient: tf.Tensor, rate: tf.Tensor, index: int, rows: tf.Tensor | None
    ) -> tf.Tensor:
        squared = tf.square(gradient)
        if self._spaces[index]:
            squared = tf.reduce_sum(squared, axis=-1, keepdims=True)
        accumulator = self._accumulators[index].value
        total = self.read(accumulator, rows) + squared
        self.write(accumulator, rows, total)
        return gradient * (-rate * tf.math.rsqrt(total))

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "initial_accumulator_value": self.initial_accumulator_value}
