"""The KL divergence of a map and its gradient on sparse affinities, by the fast forces."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from hypkeras.basics.keras_workarounds import viewed
from hypkeras.forces.gradient import Forces, SparseAffinities


class SparseDivergence:
    """Calls the compiled loops from inside a traced step.

    The divergence takes most of a step to measure, and Keras logs only the last step of each
    call. So within `last_step_only` a step merely notes what its measurement would need.
    """

    def __init__(self) -> None:
        self._is_deferring = False
        self._deferred: Callable[[], float] | None = None

    def __call__(
        self,
        forces: Callable[[], Forces],
        coordinates: tf.Tensor,
        ids: tf.Tensor,
        affinities: Mapping[str, tf.Tensor],
        exaggeration: Any,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The exaggerated gradient for the coordinates, and the true divergence."""
        arrays = [affinities[name] for name in ("offsets", "columns", "values")]
        gradient, divergence = tf.py_function(
            lambda *tensors: self._on_host(forces(), *tensors),
            inp=[coordinates, exaggeration, affinities["entropy"], ids, *arrays],
            Tout=[coordinates.dtype, tf.float64],
        )
        return tf.ensure_shape(gradient, coordinates.shape), tf.ensure_shape(divergence, [])

    def last_step_only(self, train_function: Callable, iterator: Any) -> dict[str, Any]:
        """The logs of `train_function`, with the loss measured once, after its steps."""
        self._is_deferring = True
        try:
            logs = train_function(iterator)
            if self._deferred is not None:
                logs = {**logs, "loss": tf.constant(self._deferred(), tf.float64)}
            return logs
        finally:
            self._is_deferring = False
            self._deferred = None

    def _on_host(self, forces: Forces, *tensors: tf.Tensor) -> tuple[np.ndarray, np.float64]:
        points, exaggeration, entropy, *arrays = viewed(*tensors)
        affinities = SparseAffinities(*arrays)
        if len(affinities.order) != len(points):
            raise ValueError(
                f"Received affinities of {len(affinities.order)} rows for a map of {len(points)}."
            )
        gradient, normaliser = forces.gradient(points, affinities, float(exaggeration))
        measure = partial(_divergence, forces, points, affinities, normaliser, float(entropy))
        if not self._is_deferring:
            return gradient, np.float64(measure())
        self._deferred = measure
        return gradient, np.float64(math.nan)


def _divergence(
    forces: Forces,
    points: np.ndarray,
    affinities: SparseAffinities,
    normaliser: float,
    entropy: float,
) -> float:
    return forces.attraction_energy(points, affinities) + math.log(normaliser) - entropy
