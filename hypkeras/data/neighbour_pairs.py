"""Rows in pairs drawn from the affinities, for `models.ParametricTSNEModel`."""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from hypkeras.affinities import Affinities
from hypkeras.basics.checks import check_count
from hypkeras.basics.precision import narrowest_float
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
    jitter: float = 0.0,
) -> tf.data.Dataset:
    """Batches `(rows, positions)` of `batch_size` pairs, each pair in consecutive rows.

    Rows are `(2 * batch_size, ...)`, in float64 only if they need it, and positions are
    `(2 * batch_size, dim)`.

    Args:
        rows: `(count, ...)`. It stays in NumPy, so it may be over 2 GB or mapped from a file.
        affinities: Those of the rows, by which pairs are drawn.
        guide: The position of each row in a finished map. Without it, positions are zero.
        batch_size: The number of pairs in a batch.
        batches: How many make an epoch; by default enough for one pair from each row.
        seed: The same seed gives the same epochs.
        fixed: Repeat the same pairs each epoch, as validation data should.
        first_epoch: The number of the first pass, for continuing a seeded run.
        blend: Move each row and its position up to this share of the way to a neighbour's,
            which teaches the encoder about the rows that it has not seen.
        jitter: Also move each row, but not its position, up to this share of that way in a
            random direction. A new row then lands with the row that it is nearest to.
    """
    count = len(rows)
    size = 2 * check_count("batch_size", batch_size, least=2)
    if count != len(affinities.order):
        raise ValueError(f"Received {count:,} rows for affinities of {len(affinities.order):,}.")
    batches = check_count("batches", -(-count // batch_size) if batches is None else batches)
    guide = np.zeros((count, 1)) if guide is None else np.asarray(guide)
    batch = (
        tf.TensorSpec((size, *rows.shape[1:]), narrowest_float(rows)),
        tf.TensorSpec((size, *guide.shape[1:]), tf.float32),
    )
    walker = Walker(affinities.packed)

    def chunks(random: np.random.Generator) -> Iterator[tuple]:
        at_once = _NUMBERS_AT_ONCE // (2 * rows[0].size)
        for some in shuffled(walker.starts, batches, batch_size, at_once, random):
            pairs, _ = walker.walk(some, length=2, random=random)
            with_neighbours, _ = walker.walk(pairs.ravel(), length=2, random=random)
            own, other = affinities.order[with_neighbours.T]
            share = blend * random.random(len(own), np.float32) ** 2
            reach = jitter * random.random(len(own), np.float32)
            is_towards = random.integers(2, size=(len(own), rows[0].size), dtype=bool)
            row_shares = np.where(is_towards, (share + reach)[:, None], (share - reach)[:, None])
            yield (
                _blended(rows[own], rows[other], row_shares, batch[0]),
                _blended(guide[own], guide[other], share[:, None], batch[1]),
            )

    return stream(chunks, batch, batches, seed, first_epoch, fixed)


def _blended(
    own: np.ndarray, other: np.ndarray, shares: np.ndarray, spec: tf.TensorSpec
) -> np.ndarray:
    """`shares` has one column, or one for each number of a row."""
    blended = own.astype(spec.dtype.name, copy=False).reshape(len(own), -1)
    blended += shares * (other.reshape(blended.shape) - blended)
    return blended.reshape(-1, *spec.shape)
