"""What an exported map answers."""

from __future__ import annotations

import numpy as np
import tensorflow as tf

from hypkeras.layers import PairKernel
from hypkeras.neighbours.metric import Metric
from hypkeras.serving.placement import NEIGHBOURS, place, to_output


class MapService(tf.Module):
    """Places new rows in a fixed map, each by itself."""

    def __init__(
        self, kept: np.ndarray, metric: Metric, positions: tf.Tensor, kernel: PairKernel
    ) -> None:
        super().__init__()
        self.space = kernel.space
        self.width = kernel.width
        self.k = min(NEIGHBOURS, len(kept))
        self.positions = tf.Variable(positions, trainable=False)
        self.search = metric.served_search(kept)
        self.transform = tf.function(self._transform, [metric.served_rows(kept)], autograph=False)

    @property
    def endpoints(self) -> dict[str, tf.types.experimental.Callable]:
        return {"transform": self.transform}

    def _transform(self, x: tf.Tensor) -> dict[str, tf.Tensor]:
        x = tf.debugging.check_numerics(tf.cast(x, tf.float64), "The rows must be finite.")
        rows, distances = self.search(x, self.k)
        positions = place(tf.gather(self.positions, rows), distances, self.space, self.width)
        return {"points": to_output(positions, self.space)}
