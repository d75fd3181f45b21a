"""Affinities as the batches of `models.TSNEModel`, where every step sees all the points."""

import numpy as np
import tensorflow as tf

from hypkeras.affinities import Affinities, Landmarks
from hypkeras.affinities.own_column import AffinityMatrix
from hypkeras.basics.checks import check_count, check_memory
from hypkeras.basics.keras_workarounds import HOST, shared
from hypkeras.data.stream import untuned

MOST_EXACT_ROWS = 20_000
_BYTES_PER_EXACT_PAIR = 48  # a dozen float32 matrices are alive during the gradient


def map_steps(
    affinities: Affinities,
    steps: int = 25,
    exact: bool = False,
    conditional: bool = False,
    landmarks: Landmarks | None = None,
) -> tf.data.Dataset:
    """An epoch of batches `(ids, P)` for `models.TSNEModel`, which share one copy of `P`.

    `ids` is `(count,)`, and gives the point that each row and column of `P` belongs to.

    Args:
        affinities: From `hypkeras.affinities.affinities`.
        steps: The number of batches.
        exact: Give `P` as a dense matrix `(count, count)`, for the exact loss. Otherwise it is a
            dictionary of CSR arrays, for the fast forces.
        conditional: Give dense `p_{j|i}`, for SNE, in place of the joint probabilities.
        landmarks: Added to each batch, for a model with a `global_weight`.
    """
    check_count("steps", steps)
    ids = affinities.order.astype(np.int32)
    matrix = affinities.packed if conditional else affinities.packed_joint
    if exact or conditional:
        check_exact_size(len(ids))
        batch: tuple = ids, AffinityMatrix(matrix).toarray()
    else:
        arrays = {
            "offsets": matrix.indptr.astype(np.int64),
            "columns": shared(matrix.indices.astype(np.int32, copy=False)),
            "values": shared(matrix.data),
            "entropy": np.float64(affinities.entropy),
        }
        batch = ids, arrays
    if landmarks is not None:
        batch += (landmarks,)
    with tf.device(HOST):
        return untuned(tf.data.Dataset.from_tensors(batch).repeat(steps))


def check_exact_size(count: int) -> None:
    if count > MOST_EXACT_ROWS:
        raise ValueError(
            f"The exact loss compares all pairs, so it takes up to {MOST_EXACT_ROWS:,} rows, not "
            f"{count:,}. The fast path takes t-SNE maps of 1 to 3 dimensions at any size."
        )
    check_memory(_BYTES_PER_EXACT_PAIR * count**2, f"the exact loss on {count:,} rows")
