from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.affinities import Distance
from hypkeras.basics.keras_workarounds import shareable, shared, viewed
from hypkeras.neighbours.distance import as_metric


class _Memory(keras.layers.Layer):
    """Gives a map's data a place among its model's weights, after that model is built."""

    distance: Distance | None = None

    def keep(self, data: Any, distance: Distance) -> None:
        if self.distance is not None:
            raise ValueError("This map already remembers its rows.")
        kept = as_metric(distance).rows_to_keep(data)
        if kept is None:
            raise ValueError(
                f"A model cannot search these rows by the metric {distance.metric!r}. It takes "
                "the metrics that `affinities.Distance` names, on rows that fit a dense array."
            )
        self._hold(np.asarray(kept), distance)

    def view(self) -> np.ndarray:
        """The rows, read-only and without a copy."""
        (rows,) = viewed(tf.convert_to_tensor(self.rows.value))
        return rows

    def _hold(self, kept: np.ndarray, distance: Distance) -> None:
        dtype = np.result_type(kept.dtype, "float32")
        copy = shareable(kept.size, dtype.type).reshape(kept.shape)
        copy[:] = kept
        self.rows = self.add_weight(
            kept.shape, lambda *_, **__: shared(copy), dtype.name, trainable=False, name="rows"
        )
        self.distance = distance

    def describe(self) -> dict[str, Any]:
        """What `make_room` needs, in order to be ready for the saved weights."""
        rows = {"shape": list(self.rows.shape), "dtype": self.rows.dtype}
        return {"rows": rows, "distance": vars(self.distance)}

    def make_room(self, rows: dict[str, Any], distance: dict[str, Any]) -> None:
        self.keep(np.zeros(**rows), Distance(**distance))


# A `.keras` file keeps this layer's weight under its class's name, so that name is fixed.
MappedRows = _Memory
