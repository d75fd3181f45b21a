"""Affinities as the batches of `models.TSNEModel`, where every step sees all the points."""

from __future__ import annotations

import numpy as np
import tensorflow as tf

from hypkeras.affinities import Affinities, Landmarks
from hypkeras.basics.checks import check_count, check_memory

MOST_EXACT_ROWS = 20_000
_BYTES_PER_EXACT_PAIR = 48


def map_steps(
    affinities: Affinities,
    steps: int = 25,
    exact: bool = False,
    conditional: bool = False,
    landmarks: Landmarks | None = None,
) -> tf.data.Dataset:
    """An epoch of `steps` batches `(ids, P)`, which share one copy of `P`.

    Args:
        exact: Give `P` as a dense matrix, for the exact loss. Otherwise it is a dictionary of
            CSR arrays, for the fast forces, whose `measure` is true on the last step only.
        conditional: Give `p_{j|i}`, for SNE, in place of the joint probabilities.
        landmarks: Added to each batch, for a model with a `global_weight`.
    """
    check_count("steps", steps)
    ids = affinities.order.astype(np.int32)
    matrix = affinities.packed if conditional else affinities.packed_joint
    extra = () if landmarks is None else (tf.nest.map_structure(tf.constant, landmarks),)
    if exact or conditional:
        check_exact_size(len(ids))
        return tf.data.Dataset.from_tensors((ids, matrix.toarray(), *extra)).repeat(steps)
    arrays = {
        "offsets": tf.constant(matrix.indptr.astype(np.int64)),
        "columns": tf.constant(matrix.indices.astype(np.int32, copy=False)),
        "values": tf.constant(matrix.data),
        "entropy": np.float64(affinities.entropy),
    }
    # Working out the loss takes half as long as a step, and is only needed for the logs.
    quiet, measured = (
        tf.data.Dataset.from_tensors((ids, {**arrays, "measure": flag}, *extra))
        for flag in (False, True)
    )
    return quiet.repeat(steps - 1).concatenate(measured)


def check_exact_size(count: int) -> None:
    if count > MOST_EXACT_ROWS:
        raise ValueError(
            f"The exact loss compares all pairs, so it takes up to {MOST_EXACT_ROWS:,} rows, not "
            f"{count:,}. The fast path takes t-SNE maps of 1 to 3 dimensions at any size."
        )
    check_memory(_BYTES_PER_EXACT_PAIR * count**2, f"the exact loss on {count:,} rows")
