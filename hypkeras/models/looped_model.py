from typing import Any

import keras
import tensorflow as tf

from hypkeras.basics.keras_workarounds import compiled_if, is_tracing_for_xla, named_arguments
from hypkeras.models.graph_model import GraphModel

# These arguments of `compile` work on the scores of the pairs, which a loop never hands out.
_NEED_SCORES = "loss_weights", "metrics", "weighted_metrics"


class LoopedModel(GraphModel):
    """A graph model whose usual loss has a compiled loop, which gives the gradient far sooner.

    Any optimizer takes that gradient. With another loss or `call`, metrics, XLA or replicas, the
    gradient comes from TensorFlow instead.
    """

    _loop_applies = False

    def loop_takes(self, loss: Any) -> bool:
        raise NotImplementedError

    def loop_gradients(self, data: Any) -> tuple[tf.Tensor, list[Any]]:
        """The loss of a batch, and a gradient for each of the `weights`."""
        raise NotImplementedError

    @property
    def is_worth_compiling(self) -> bool:
        """Whether XLA would speed the optimizer up by more than compiling it costs."""
        return False

    def compile(self, *args: Any, **kwargs: Any) -> None:
        options = named_arguments(keras.Model.compile, args, kwargs)
        super().compile(**options)
        needs_scores = any(options.get(name) for name in _NEED_SCORES)
        # A subclass that scores pairs in its own way would not find its scores in the loop.
        author = next(kind for kind in type(self).__mro__ if "loop_gradients" in vars(kind))
        is_as_written = type(self).call is author.call  # type: ignore[attr-defined]
        self._loop_applies = self.loop_takes(self.loss) and is_as_written and not needs_scores

    def compile_defaults(self) -> dict[str, Any]:
        return {**super().compile_defaults(), "jit_compile": False}

    def uses_loop(self, data: Any) -> bool:
        is_alone = self.distribute_strategy.num_replicas_in_sync == 1
        is_plain = bool(self.trainable_weights) and not self.losses
        return self._loop_applies and is_alone and is_plain and not is_tracing_for_xla()

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        if not self.uses_loop(data):
            return super().train_step(data)
        with self.annealed_rate():
            loss, gradients = self.loop_gradients(data)
            compiled_if(self.is_worth_compiling, self._descend)(gradients)
        return {"loss": self.track_loss(loss, weight=tf.shape(data[0])[0])}

    def _descend(self, gradients: list[Any]) -> None:
        trained = {id(weight) for weight in self.trainable_weights}
        self.optimizer.apply_gradients(
            (tf.nest.map_structure(self._scaled, gradient, expand_composites=True), weight)
            for gradient, weight in zip(gradients, self.weights, strict=True)
            if id(weight) in trained
        )

    def _scaled(self, part: tf.Tensor) -> tf.Tensor:
        """An optimizer that scales the loss expects to find its gradient scaled too."""
        return self.optimizer.scale_loss(part) if part.dtype.is_floating else part
