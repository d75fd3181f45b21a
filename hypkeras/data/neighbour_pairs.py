"""Rows in pairs drawn from the affinities, for `models.ParametricTSNEModel`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from hypkeras.affinities import Affinities
from hypkeras.basics.checks import check_count
from hypkeras.data.stream import shuffled, stream
from hypkeras.graphs.walker import Walker

_NUMBERS_AT_ONCE = 1 << 21


def neighbour_pairs(
    rows: np.ndarray,
    affinities: Affinities,
    guide: np.ndarray | None = None,
    batch_size: int = 256,
    batches: int | None = None,
    seed: int | None = None,
    fixed: bool = False,
    first_epoch: int = 0,
    blend: float = 0.0,
) -> tf.data.Dataset:
    """Batches `(rows, positions)` of `batch_size` pairs, each pair in consecutive rows.

    `rows` stays in NumPy, so it may be larger than 2 GB or mapped from a file.

    Args:
        guide: The position of each row in a finished map. Without it, positions are zero.
        batches: How many make an epoch; by default enough for one pair from each row.
        fixed: Repeat the same pairs each epoch, as validation data should.
        blend: Move each row and its position up to this share of the way to a neighbour's,
            which teaches the encoder about the rows that it has not seen.
    """
    count, size = len(rows), 2 * check_count("batch_size", batch_size, least=2)
    if count != len(affinities.order):
        raise ValueError(f"Received {count:,} rows for affinities of {len(affinities.order):,}.")
    batches = check_count("batches", -(-count // batch_size) if batches is None else batches)
    guide = np.zeros((count, 1), np.float32) if guide is None else np.asarray(guide, np.float32)
    walker = Walker(affinities.packed)

    def chunks(random: np.random.Generator) -> Iterator[tuple]:
        at_once = _NUMBERS_AT_ONCE // (2 * rows[0].size)
        for some in shuffled(walker.starts, batches, batch_size, at_once, random):
            pairs = walker.walk(some, 2, random)[0].ravel()
            own, other = affinities.order[walker.walk(pairs, 2, random)[0].T]
            share = blend * random.random(len(own), np.float32) ** 2
            yield tuple(_blended(part, own, other, share, size) for part in (rows, guide))

    batch = tuple(tf.TensorSpec((size, *part.shape[1:]), tf.float32) for part in (rows, guide))
    return stream(chunks, batch, batches, seed, first_epoch, fixed)


def _blended(
    values: np.ndarray, own: np.ndarray, other: np.ndarray, share: np.ndarray, size: int
) -> np.ndarray:
    blended = values[own].astype(np.float32, copy=False)
    blended += share.reshape(-1, *[1] * (values.ndim - 1)) * (values[other] - blended)
    return blended.reshape(-1, size, *values.shape[1:])
