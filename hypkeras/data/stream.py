"""Turns seeded NumPy generators into datasets that are drawn afresh each epoch."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tensorflow as tf


def stream(
    chunks: Callable[[np.random.Generator], Iterator[Any]],
    batch: Any,
    batches: int,
    seed: int | None,
    first_epoch: int = 0,
    fixed: bool = False,
) -> tf.data.Dataset:
    """A dataset of `batches` batches, each shaped like the `tf.TensorSpec`s in `batch`.

    `chunks` yields one epoch, many batches at a time, so that Python is seldom called. The
    randomness of a pass depends only on `seed` and its number, which lets a run resume.
    """
    generators = epoch_generators(seed, first_epoch, fixed)

    def epoch() -> Iterator[Any]:
        yield from chunks(next(generators))

    chunk = tf.nest.map_structure(lambda one: tf.TensorSpec([None, *one.shape], one.dtype), batch)
    dataset = tf.data.Dataset.from_generator(epoch, output_signature=chunk).prefetch(1).unbatch()
    return sharded(dataset, batches)


def epoch_generators(
    seed: int | None, first_epoch: int, fixed: bool
) -> Iterator[np.random.Generator]:
    entropy: Any = np.random.SeedSequence(seed).entropy
    epochs = itertools.repeat(0) if fixed else itertools.count(first_epoch)
    return map(lambda epoch: np.random.default_rng([epoch, entropy]), epochs)  # noqa: C417


def sharded(dataset: tf.data.Dataset, batches: int) -> tf.data.Dataset:
    """The dataset with its length known, and its batches to be split among any workers."""
    options = tf.data.Options()
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    counted = dataset.apply(tf.data.experimental.assert_cardinality(batches))
    return untuned(counted.with_options(options))


def untuned(dataset: tf.data.Dataset) -> tf.data.Dataset:
    """Ours have nothing to tune or rewrite.

    Rewriting would copy their tensors, and on a busy core each epoch would wait for the tuner.
    """
    options = tf.data.Options()
    options.autotune.enabled = False
    options.experimental_optimization.apply_default_optimizations = False
    return dataset.with_options(options)


def shuffled(
    items: np.ndarray, batches: int, batch_size: int, chunk: int, random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Fill whole batches, about `chunk` items at a time, from repeated shuffles of `items`."""
    waiting = items[:0]
    step = max(1, chunk // batch_size)
    for done in range(0, batches, step):
        count = min(step, batches - done) * batch_size
        if len(waiting) < count:
            rounds = np.tile(items, (-((len(waiting) - count) // len(items)), 1))
            waiting = np.concatenate([waiting, random.permuted(rounds, axis=1).ravel()])
        yield waiting[:count]
        waiting = waiting[count:]


def ids(*shape: int | None) -> tf.TensorSpec:
    return tf.TensorSpec(shape, tf.int32)
