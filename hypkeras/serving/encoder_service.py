"""What an exported parametric map answers."""

import keras
import tensorflow as tf

from hypkeras.geometry import Space
from hypkeras.serving.map_service import TableTerms
from hypkeras.serving.placement import to_output


class EncoderService(tf.Module):
    def __init__(
        self, model: keras.Model, rows: tf.TensorSpec, space: Space, terms: TableTerms
    ) -> None:
        super().__init__()

        def transform(x: tf.Tensor) -> dict[str, tf.Tensor]:
            return {"points": to_output(model(tf.cast(terms.prepared(x), rows.dtype)), space)}

        self.weights = [variable.value for variable in model.variables]
        self.transform = tf.function(transform, [rows])

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        return {"transform": self.transform}
