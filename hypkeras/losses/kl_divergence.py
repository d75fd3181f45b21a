from typing import Any

import keras
import tensorflow as tf

from hypkeras.affinities.own_column import batch_affinities


@keras.saving.register_keras_serializable("hypkeras")
class KLDivergence(keras.losses.Loss):
    """The exact `KL(P || Q)` of neighbour embedding, in plain differentiable tensor code.

    `y_pred` is `(batch, batch)` log-similarities, as from `layers.PairKernel`, which are
    normalised over distinct pairs to give `Q`. `y_true` is the batch's rows of `P`,
    `(batch, count)`.

    Rows from `Affinities.joint.toarray()` or `.conditional.toarray()` say which column is their
    own, so they may be shuffled, and a minibatch is scored on the pairs within it. Any other `P`
    must come whole and in order, and is refused if it does not.

    Args:
        conditional: Normalise each row by itself and add up the rows' divergences, as SNE does.
        reduction: As in any Keras loss. The sum over the rows is the divergence.

    Example:

    ```python
    rows = np.random.default_rng(0).normal(size=(200, 10))
    joint = hk.affinities.affinities(rows, perplexity=20).joint.toarray()
    network = keras.Sequential([keras.layers.Dense(2), hk.layers.PairKernel()])
    network.compile("adam", hk.losses.KLDivergence())
    network.fit(rows, joint, batch_size=100, verbose=0)
    ```
    """

    def __init__(self, conditional: bool = False, reduction: str = "sum", **kwargs: Any) -> None:
        super().__init__(reduction=reduction, **kwargs)
        self.conditional = conditional

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        p = batch_affinities(y_true, conditional=self.conditional)
        rows = tf.range(tf.shape(y_pred)[0])
        distinct = tf.where(rows[:, None] == rows, y_pred.dtype.min, y_pred)
        axis = 1 if self.conditional else None
        log_q = y_pred - tf.reduce_logsumexp(distinct, axis=axis, keepdims=True)
        return tf.reduce_sum(tf.math.xlogy(p, p) - tf.math.multiply_no_nan(log_q, p), axis=1)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "conditional": self.conditional}
