import os
from collections.abc import Callable, Sequence
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from hypkeras.affinities import Distance
from hypkeras.affinities.probabilities import as_rows
from hypkeras.basics.checks import check_count, check_finite, check_positive
from hypkeras.basics.keras_workarounds import on_host
from hypkeras.basics.progress import stage
from hypkeras.basics.threads import pieces
from hypkeras.data import neighbour_pairs
from hypkeras.initializers.maps import principal_components
from hypkeras.losses import SampledKLDivergence
from hypkeras.models import ParametricTSNEModel, default_encoder
from hypkeras.runs.fitting import Plan, fit
from hypkeras.serving.placement import to_output
from hypkeras.tsne.about import About
from hypkeras.tsne.estimator import QUALITY_NEIGHBOURS, MapEstimator
from hypkeras.tsne.nonparametric import TSNE
from hypkeras.tsne.own_encoder import trainable_copy
from hypkeras.tsne.training import MapPlan, plan

# Euclidean data with more numbers and columns than these is searched by its principal components.
_MOST_SEARCHED_NUMBERS = 1 << 24
_MOST_SEARCHED_COLUMNS = 256
_SEARCHED_COMPONENTS = 128

_GUIDANCE = 30.0  # the guide has to outweigh the KL term, which alone finds a poor layout
# A new row lies about as far from its nearest as that one does from its own neighbours, but in a
# direction of its own. So rows are jittered by up to that distance, and blended only a little.
_JITTER = 1.0
_BLEND = 0.1
# In an epoch. A small table needs many more pairs from each row, since each is learned apart.
_PAIRS_PER_ROW = 5
_SMALL_TABLES_PAIRS_PER_ROW = 35
_SMALL_TABLES_MOST_BATCHES = 400
_FEWEST_BATCHES = 30
_MOST_BATCHES = 1500
_WARM_UP_PARTS = 20  # a deep network needs the first twentieth of the steps to take the full rate
_LAST_RATE_SHARE = 0.005
_ADAM_BETA_2 = 0.99  # Adam's usual memory is as long as a small job
_PROBED_ROWS = 8  # an untrained encoder's answers for these tell it from any other
_MOST_ROWS_AT_ONCE = 8192
_NUMBERS_AT_ONCE = 1 << 22


class ParametricTSNE(MapEstimator):
    """t-SNE as a function: a Keras encoder, trained on the KL loss from minibatches.

    An ordinary t-SNE map is made first, and guides the encoder to a good layout.

    Args:
        n_components, perplexity, metric, geometry, tail, verbose, random_state: As in `TSNE`.
        encoder: Any Keras model from rows to `n_components` numbers. A copy of it is trained. By
            default `models.default_encoder`.
        epochs: Each takes from 5 to 35 pairs from every row, in 30 to 1,500 batches.
        batch_size: The number of pairs in a batch.
        learning_rate: Adam's highest, between a warm-up and a cosine decay.

    Attributes:
        embedding_: Where the encoder put the training rows, `(count, n_components)`.
        kl_divergence_: That of `embedding_`.
        model_: The trained Keras model.
        history_: The logs of each epoch.

    Example:

    ```python
    rows = np.random.default_rng(0).normal(size=(300, 10))
    encoder = keras.Sequential([keras.layers.Dense(32, "silu"), keras.layers.Dense(2)])
    tsne = hk.ParametricTSNE(encoder=encoder, epochs=2, random_state=0).fit(rows[:250])
    placed = tsne.transform(rows[250:])
    ```
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        encoder: keras.Model | None = None,
        perplexity: float | Sequence[float] = 30.0,
        metric: str = "euclidean",
        geometry: str = "euclidean",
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
        """Train the encoder.

        Args:
            X: Vectors or images: an array `(count, ...)`, a `tf.data.Dataset` of batches, or
                what `read_vectors` gives.
            y, callbacks, log_dir, checkpoint_dir: As in `TSNE.fit`.
        """
        rows = self._read(X, reset=True)
        seed = self._seed()
        epochs = check_count("epochs", self.epochs)
        batch_size = check_count("batch_size", self.batch_size, least=2)
        rate = check_positive("learning_rate", self.learning_rate)
        batches = _batches_an_epoch(len(rows), batch_size)
        encoder = self._encoder(rows, seed)
        guide = self._trained_guide(rows, seed)
        positions = guide.model.embedding.table.numpy()

        def data(first_epoch: int) -> tf.data.Dataset:
            return neighbour_pairs(
                rows,
                guide.affinities,
                guide=positions,
                batch_size=batch_size,
                batches=batches,
                seed=seed,
                first_epoch=first_epoch,
                blend=_BLEND,
                jitter=_JITTER,
            )

        model = ParametricTSNEModel(encoder, self.geometry, scale=positions.std() or 1)
        model.build(rows.shape)
        model.compile(
            keras.optimizers.Adam(rate, beta_2=_ADAM_BETA_2),
            SampledKLDivergence(**guide.model.kernel.settings, guidance=_GUIDANCE),
        )
        self.history_ = fit(
            Plan(model=model, data=data, epochs=epochs, annealing=_annealing(epochs * batches)),
            verbose=self.verbose,
            log_dir=log_dir,
            checkpoint_dir=checkpoint_dir,
            callbacks=callbacks,
            job={
                **self._job(rows),
                "encoder": np.asarray(model(rows[:_PROBED_ROWS].astype(model.row_dtype))),
            },
        )
        self.model_ = model
        self._positions = self._encode(rows)
        self.kl_divergence_ = _divergence(self._positions, guide)
        self.neighbours_ = guide.affinities.nearest(QUALITY_NEIGHBOURS)
        self._describe(About.of(X, y))
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Map the rows of `X`, which are shaped like those of `fit`."""
        check_is_fitted(self)
        rows = self._read(X, reset=False)
        if rows.shape[1:] != self.model_.row_shape:
            raise ValueError(
                f"Rows must have shape {self.model_.row_shape}. Received: {rows.shape[1:]}"
            )
        return to_output(self._encode(rows), self.space).numpy()

    def mapped_rows(self, data: Any = None) -> tuple[Any, Distance] | None:
        return None if data is None else (self._read(data, reset=False), Distance(self.metric))

    def _encode(self, rows: np.ndarray) -> np.ndarray:
        size = min(_MOST_ROWS_AT_ONCE, 1 + _NUMBERS_AT_ONCE // rows[0].size)
        blocks = (rows[some].astype(self.model_.row_dtype) for some in pieces(len(rows), size))
        return np.vstack([self.model_(block) for block in blocks])

    def _read(self, X: Any, reset: bool) -> np.ndarray:
        rows = _collect(X) if isinstance(X, tf.data.Dataset) else self._numbers(X, reset)
        rows = validate_data(self, rows, reset=reset, allow_nd=True, ensure_all_finite=False)
        check_finite(rows)
        return rows

    def _encoder(self, rows: np.ndarray, seed: int) -> keras.Layer:
        dim = check_count("n_components", self.n_components)
        if self.encoder is None:
            return default_encoder(rows, dim, seed)
        encoder = trainable_copy(self.encoder, rows, seed)
        shape = tuple(encoder(rows[:2].astype(np.float32)).shape[1:])
        if shape != (dim,):
            raise ValueError(f"The encoder must give {dim} numbers a row, not {shape}.")
        return encoder

    @on_host()
    def _trained_guide(self, rows: np.ndarray, seed: int) -> MapPlan:
        distance = Distance(self.metric)
        vectors = rows.reshape(len(rows), -1)
        is_large = vectors.size > _MOST_SEARCHED_NUMBERS
        if is_large and vectors.shape[1] > _MOST_SEARCHED_COLUMNS and distance == Distance():
            random = np.random.default_rng(seed)
            vectors = principal_components(vectors, _SEARCHED_COMPONENTS, random).astype("f4")
        tsne = TSNE(
            self.n_components,
            perplexity=self.perplexity,
            geometry=self.geometry,
            tail=self.tail,
        )
        with stage("Finding neighbours", self.verbose):
            guide = plan(as_rows(vectors), distance, tsne.training_settings(), seed)
        fit(guide, verbose=self.verbose)
        return guide

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _batches_an_epoch(count: int, batch_size: int) -> int:
    a_pass = count / batch_size
    if_small = min(_SMALL_TABLES_PAIRS_PER_ROW * a_pass, _SMALL_TABLES_MOST_BATCHES)
    return int(np.clip(max(_PAIRS_PER_ROW * a_pass, if_small), _FEWEST_BATCHES, _MOST_BATCHES))


def _annealing(steps: int) -> Callable:
    warm_up = steps // _WARM_UP_PARTS
    return keras.optimizers.schedules.CosineDecay(
        initial_learning_rate=0.0,
        warmup_target=1.0,
        warmup_steps=max(warm_up, 1),
        decay_steps=steps - warm_up,
        alpha=_LAST_RATE_SHARE,
    )


@on_host()
def _divergence(positions: np.ndarray, guide: MapPlan) -> float:
    guide.model.embedding.table.assign(positions)
    ids, affinities, *_ = next(iter(guide.data(0)))
    _, divergence = guide.model.gradient(ids, affinities)
    return float(divergence)


def _collect(dataset: tf.data.Dataset) -> np.ndarray:
    """Neighbours are found among all the rows, so one pass gathers them."""
    if isinstance(dataset.element_spec, tuple):  # (rows, labels)
        dataset = dataset.map(lambda rows, *_: rows)
    shape = dataset.element_spec.shape
    if shape.rank == 1:
        dataset = dataset.batch(_MOST_ROWS_AT_ONCE)
    elif shape.rank and shape[0] is not None:
        raise ValueError(
            f"Elements of shape {shape} may be rows or batches. Batch the dataset once, "
            "without `drop_remainder`."
        )
    return np.concatenate(list(dataset.as_numpy_iterator()))
