from typing import Any

import keras
import tensorflow as tf


class ExchangeWeights(keras.callbacks.Callback):
    """Local SGD: workers train copies of a model's tables apart, and merge them after each epoch.

    Each row moves by the sum of the workers' moves where those are at right angles, and by their
    mean where they agree, so a hub that all have trained does not overshoot. All workers end an
    epoch with identical weights and logs. Each keeps its own optimizer's state.

    Make and fit the model outside the strategy's scope, from one seed, on each worker's own data.

    Args:
        strategy: A `MultiWorkerMirroredStrategy` with one device for each worker.
    """

    def __init__(self, strategy: tf.distribute.Strategy) -> None:
        super().__init__()
        self.strategy = strategy

    def on_train_begin(self, logs: Any = None) -> None:
        self._agreed = [tf.identity(table.value) for table in self.model.trainable_weights]

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._merge()
        means = self.strategy.reduce("MEAN", tf.constant([*logs.values()]), axis=None)
        logs.update(zip(logs, means.numpy().tolist(), strict=True))

    def _merge(self) -> None:
        for index, table in enumerate(self.model.trainable_weights):
            move = table.value - self._agreed[index]
            moves = self.strategy.reduce("SUM", move, axis=None)
            squares = self.strategy.reduce("SUM", _squared_lengths(move), axis=None)
            share = tf.minimum(tf.math.divide_no_nan(squares, _squared_lengths(moves)), 1)
            self._agreed[index] += share * moves
            table.assign(self._agreed[index])


def _squared_lengths(rows: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(tf.square(rows), axis=-1, keepdims=True)
