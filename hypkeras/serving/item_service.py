"""What an exported graph model answers about new items, from their features."""

import keras
import tensorflow as tf

from hypkeras.geometry import from_tangent, split, to_tangent
from hypkeras.geometry.vectors import join
from hypkeras.serving.graph_service import ONE_OR_ONE_A_ROW, GraphService, lengths_asked


def likeliest(logits: tf.Tensor, k: tf.Tensor | int) -> tuple[tf.Tensor, tf.Tensor]:
    """The rows and the probabilities `(items, k)` of the likeliest nodes."""
    best = tf.math.top_k(logits, tf.minimum(k, logits.shape[1]))
    return best.indices, tf.exp(best.values - tf.reduce_logsumexp(logits, axis=1, keepdims=True))


def placed(outputs: tf.Tensor, points: tf.Tensor, step: float | None) -> tf.Tensor:
    """Points in float64: the encoder's own, or one `step` out from its likeliest node's."""
    if step is None:
        return from_tangent(tf.cast(to_tangent(outputs), tf.float64))
    radius, direction = split(tf.gather(points, tf.argmax(outputs, axis=1)))
    return join(radius + step, direction)


class ItemService(tf.Module):
    """`placed` describes `step`."""

    def __init__(
        self, graph: GraphService, encoder: keras.Model, step: float | None, has_parents: bool
    ) -> None:
        super().__init__()

        def encode(features: tf.Tensor) -> tf.Tensor:
            features = tf.debugging.check_numerics(features, "The features must be finite.")
            return encoder(tf.cast(features, tf.float64))

        def transform(features: tf.Tensor) -> dict[str, tf.Tensor]:
            return graph.coordinates(placed(encode(features), graph.search.points, step))

        def suggest_parents(features: tf.Tensor, k: tf.Tensor) -> dict[str, tf.Tensor]:
            k = lengths_asked(k)
            rows, probability = likeliest(encode(features), tf.reduce_max(k))
            is_asked = tf.range(tf.shape(rows)[1]) < k
            return {
                "nodes": tf.where(is_asked, tf.gather(graph.names, rows), ""),
                "probability": tf.where(is_asked, probability, 0.0),
            }

        rows = tf.TensorSpec(encoder.input_shape, tf.float32)
        self.weights = [variable.value for variable in encoder.variables]
        self.endpoints = {"transform": tf.function(transform, [rows], autograph=False)}
        if has_parents:
            signature = [rows, ONE_OR_ONE_A_ROW]
            self.endpoints["suggest_parents"] = tf.function(
                suggest_parents, signature, autograph=False
            )
