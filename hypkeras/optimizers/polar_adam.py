from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.checks import check_positive
from hypkeras.geometry import Space, from_tangent, split
from hypkeras.geometry.vectors import dot, join
from hypkeras.optimizers.row_optimizer import RowOptimizer

_LEAST_ROOT = 1e-15  # a mean loss over millions of pairs has very small gradients


@keras.saving.register_keras_serializable("hypkeras")
class PolarAdam(RowOptimizer):
    """Adam on a hyperbolic point's radius and on its direction, each by itself.

    At radius 5 an exact Riemannian step hardly turns a point. Here a step turns it by about the
    same angle at any radius. A flat point gets one second moment for all its axes, and an
    ordinary weight gets ordinary Adam.

    Args:
        learning_rate: About how far a step moves a radius, or any other weight.
        turn: The angle that a step turns a direction by, in radians, over the `learning_rate`.
        beta_1, beta_2: As in Adam. Their memories are short, since the hardest pairs keep changing.
    """

    def __init__(
        self,
        learning_rate: Any = 0.03,
        turn: float = 1.0,
        beta_1: float = 0.7,
        beta_2: float = 0.9,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.turn = check_positive("turn", turn)
        self.beta_1 = beta_1
        self.beta_2 = beta_2

    def build(self, variables: Sequence[keras.Variable]) -> None:
        if self.built:
            return
        super().build(variables)
        self._means = []
        self._squares = []
        for index, (variable, space) in enumerate(zip(variables, self._spaces, strict=True)):
            mean_shape = square_shape = variable.shape
            if space is not None:
                count, dim = variable.shape
                mean_shape = count, (1 + dim if space.curved else dim)
                square_shape = count, (2 if space.curved else 1)
            add = self.add_variable
            self._means.append(add(mean_shape, dtype=variable.dtype, name=f"mean_{index}"))
            self._squares.append(add(square_shape, dtype=variable.dtype, name=f"square_{index}"))

    def moved(
        self,
        space: Space,
        tangent: tf.Tensor,
        gradient: tf.Tensor,
        rate: tf.Tensor,
        index: int,
        rows: tf.Tensor | None,
    ) -> tf.Tensor:
        if not space.curved:
            squares = dot(gradient, gradient) if self._spaces[index] else tf.square(gradient)
            mean, root = self._moments(gradient, squares, index, rows)
            return tangent - rate * mean / root
        radius, direction = split(from_tangent(tangent))
        outward = dot(gradient, direction)
        sideways = radius * (gradient - outward * direction)
        squares = join(tf.square(outward), dot(sideways, sideways))
        mean, root = self._moments(join(outward, sideways), squares, index, rows)
        mean_outward, mean_sideways = split(mean)
        root_outward, root_sideways = split(root)
        turned = direction - rate * self.turn * mean_sideways / root_sideways
        # A radius that passes zero comes out on the other side.
        return (radius - rate * mean_outward / root_outward) * tf.math.l2_normalize(turned, axis=-1)

    def _moments(
        self, gradient: tf.Tensor, squares: tf.Tensor, index: int, rows: tf.Tensor | None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The running mean of the gradient, and the root of that of its squares."""
        steps = tf.cast(self.iterations + 1, gradient.dtype)

        def updated(state: keras.Variable, value: tf.Tensor, beta: float) -> tf.Tensor:
            mean = beta * self.read(state.value, rows) + (1 - beta) * value
            self.write(state.value, rows, mean)
            return mean / (1 - beta**steps)

        mean = updated(self._means[index], gradient, self.beta_1)
        return mean, tf.sqrt(updated(self._squares[index], squares, self.beta_2)) + _LEAST_ROOT

    def get_config(self) -> dict[str, Any]:
        own = {"turn": self.turn, "beta_1": self.beta_1, "beta_2": self.beta_2}
        return {**super().get_config(), **own}
