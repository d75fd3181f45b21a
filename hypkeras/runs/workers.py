"""The processes that share a job, each training its own copy of the model."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import keras
import tensorflow as tf

from hypkeras.basics.keras_workarounds import outside_strategy
from hypkeras.callbacks import ExchangeWeights


@dataclass(frozen=True)
class Workers:
    """There are `count` of them, and this one is number `index`."""

    strategy: tf.distribute.Strategy | None = None
    count: int = 1
    index: int = 0

    @classmethod
    def in_scope(cls) -> Workers:
        """Replicas within one process count as one worker, and share each batch instead."""
        strategy = tf.distribute.get_strategy()
        count = strategy.num_replicas_in_sync
        if not tf.distribute.has_strategy() or len(strategy.extended.worker_devices) > 1:
            return cls()
        index = strategy.experimental_distribute_values_from_function(
            lambda context: context.replica_id_in_sync_group
        )
        return cls(strategy, count, index=int(strategy.experimental_local_results(index)[0]))

    def apart(self) -> AbstractContextManager:
        """The scope in which to make and fit this worker's copy."""
        return nullcontext() if self.strategy is None else outside_strategy()

    def own_seed(self, seed: int | None) -> int | None:
        return None if seed is None else seed * self.count + self.index

    def callbacks(self) -> list[keras.callbacks.Callback]:
        return [] if self.count == 1 else [ExchangeWeights(self.strategy)]
