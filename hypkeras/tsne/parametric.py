from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from hypkeras import geometry
from hypkeras.affinities import Affinities
from hypkeras.basics.checks import check_count, check_positive
from hypkeras.basics.threads import pieces
from hypkeras.data import neighbour_pairs
from hypkeras.initializers.maps import principal_components
from hypkeras.losses import SampledKLDivergence
from hypkeras.models import ParametricTSNEModel
from hypkeras.models.encoders import default_encoder
from hypkeras.neighbours.distance import check_finite
from hypkeras.runs.fitting import Plan, fit
from hypkeras.serving.placement import to_output
from hypkeras.tsne.estimator import MapEstimator
from hypkeras.tsne.nonparametric import TSNE

_MOST_SEARCHED = 1 << 24  # numbers; more are searched by their principal components
_GUIDANCE = 30.0
_BLEND = 0.4


class ParametricTSNE(MapEstimator):
    """t-SNE as a function: a Keras encoder, trained on the KL loss from minibatches.

    An ordinary t-SNE map is made first, and guides the encoder to a good layout.

    Args:
        encoder: Any Keras model from rows to `n_components` numbers. A copy of it is trained.
        epochs: Each takes about 5 pairs from every row, and from 30 to 1,500 batches.
        batch_size: The number of pairs in a batch.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        encoder: keras.Model | None = None,
        perplexity: float | Sequence[float] = 30.0,
        metric: str = "euclidean",
        geometry: geometry.Geometry = "euclidean",
        tail: float = 1.0,
        epochs: int = 10,
        batch_size: int = 256,
        learning_rate: float = 0.006,
        verbose: int = 0,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.encoder = encoder
        self.perplexity = perplexity
        self.metric = metric
        self.geometry = geometry
        self.tail = tail
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.verbose = verbose
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        callbacks: Sequence[keras.callbacks.Callback] | None = None,
        log_dir: str | os.PathLike | None = None,
        checkpoint_dir: str | os.PathLike | None = None,
    ) -> Self:
        """Train on vectors or images: an array, or a `tf.data.Dataset` of batches of them."""
        rows, seed = self._read(X, reset=True), self._seed()
        epochs, batch_size = check_count("epochs", self.epochs), self.batch_size
        batches = int(np.clip(5 * len(rows) / check_count("batch_size", batch_size, 2), 30, 1500))
        rate = check_positive("learning_rate", self.learning_rate)
        encoder = self._encoder(rows, seed)
        # A `tf.distribute` scope belongs to its thread, and the guide is no work to share out.
        guide: Any = self._guide
        if tf.distribute.has_strategy():
            guide = lambda *given: ThreadPoolExecutor(1).submit(self._guide, *given).result()  # noqa: E731
        positions, found, width = guide(rows, seed)
        model = ParametricTSNEModel(encoder, self.geometry, positions.std() or 1)
        model.build(rows.shape)
        warm_up = epochs * batches // 20
        schedule = keras.optimizers.schedules.CosineDecay(
            0.0, epochs * batches - warm_up, 0.005, warmup_target=rate, warmup_steps=max(warm_up, 1)
        )
        loss = SampledKLDivergence(self.tail, self.geometry, width, _GUIDANCE)
        model.compile(keras.optimizers.Adam(schedule, beta_2=0.99), loss)

        def data(first: int) -> tf.data.Dataset:
            return neighbour_pairs(
                rows, found, positions, batch_size, batches, seed, False, first, _BLEND
            )

        plan = Plan(model, data, epochs)
        self.history_ = fit(
            plan, self.verbose, log_dir, checkpoint_dir, callbacks, job=self._job(rows)
        )
        self.model_ = model
        self._names = self._labels = None
        self._keep(self._encode(rows))
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        rows = self._read(X, reset=False)
        if rows.shape[1:] != self.model_.row_shape:
            raise ValueError(
                f"Rows must have shape {self.model_.row_shape}. Received: {rows.shape[1:]}"
            )
        return to_output(self._encode(rows), self.geometry).numpy()

    def _encode(self, rows: np.ndarray) -> np.ndarray:
        blocks = (
            rows[some] for some in pieces(len(rows), min(8192, 1 + (1 << 22) // rows[0].size))
        )
        return np.vstack([self.model_(block.astype(np.float32)) for block in blocks])

    def _read(self, X: Any, reset: bool) -> np.ndarray:
        rows = _collect(X) if isinstance(X, tf.data.Dataset) else X
        rows = validate_data(self, rows, reset=reset, allow_nd=True, ensure_all_finite=False)
        check_finite(rows)
        return rows

    def _encoder(self, rows: np.ndarray, seed: int) -> keras.Model:
        if self.encoder is None:
            return default_encoder(rows, check_count("n_components", self.n_components), seed)
        sample, encoder = rows[:2].astype(np.float32), keras.models.clone_model(self.encoder)
        if (shape := tuple(encoder(sample).shape[1:])) != (self.n_components,):
            raise ValueError(
                f"The encoder must give {self.n_components} numbers a row, not {shape}."
            )
        if self.encoder.built:
            encoder.set_weights(self.encoder.get_weights())
        return encoder

    def _guide(self, rows: np.ndarray, seed: int) -> tuple[np.ndarray, Affinities, float]:
        vectors = rows.reshape(len(rows), -1)
        if vectors.size > _MOST_SEARCHED and vectors.shape[1] > 256 and self.metric == "euclidean":
            vectors = principal_components(vectors, 128, np.random.default_rng(seed)).astype("f4")
        names = "n_components", "perplexity", "metric", "geometry", "tail", "verbose"
        tsne = TSNE(**{name: getattr(self, name) for name in names}, random_state=seed)
        found = tsne.train(*tsne._read(vectors, reset=True))
        return tsne._positions, found, tsne.model_.embedding.kernel.width

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _collect(dataset: tf.data.Dataset) -> np.ndarray:
    """Neighbours are found among all the rows, so one pass gathers them."""
    if isinstance(dataset.element_spec, tuple):  # (rows, labels)
        dataset = dataset.map(lambda rows, *_: rows)
    shape = dataset.element_spec.shape
    if shape.rank == 1:
        dataset = dataset.batch(4096)
    elif shape.rank and shape[0] is not None:
        raise ValueError(
            f"Elements of shape {shape} may be rows or batches. Batch the dataset once, "
            "without `drop_remainder`."
        )
    return np.concatenate(list(dataset.as_numpy_iterator()))
