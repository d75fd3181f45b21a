from typing import Any

import keras
import numpy as np
import scipy.sparse as sp
import tensorflow as tf
from sklearn.utils.extmath import randomized_svd

from hypkeras.basics.checks import check_count
from hypkeras.basics.threads import pieces
from hypkeras.layers.precise_layer import PreciseLayer

_COUNTS_DENSITY = 0.3  # emptier than this, and never negative, the columns are like words
# Scaling a few columns to unit length would throw much away. Random waves keep it.
_FEWEST_COLUMNS = 16
_WAVES = 128
_SAMPLED_ROWS = 20_000
_NUMBERS_AT_ONCE = 1 << 22


@keras.saving.register_keras_serializable("hypkeras")
class FeatureProjection(PreciseLayer):
    """Turns features `(rows, columns)`, in any units, into unit vectors of at most `width` numbers.

    Call `adapt` first. Sparse counts are weighted by their rarity, and other columns are
    standardised; the rows' principal components are then kept.

    Args:
        width: The most components to keep.
        whitening: From 0, which leaves the components as they are, to 1, which gives all one size.
    """

    def __init__(self, width: int = 256, whitening: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = check_count("width", width)
        self.whitening = whitening

    def build(self, input_shape: tuple) -> None:
        self.columns = columns = input_shape[-1]
        self.has_waves = columns < _FEWEST_COLUMNS
        inner = 2 * _WAVES if self.has_waves else columns
        self.offset = self._constant("offset", (columns,), "zeros", dtype="float64")
        self.scale = self._constant("scale", (columns,), "ones", dtype="float64")
        self.axes = self._constant("axes", (inner, min(inner, self.width)), "identity")
        self.centre = self._constant("centre", self.axes.shape[1:], "zeros")
        if self.has_waves:
            # A wavelength of a few standard deviations, along the diagonal of all the columns.
            spread = keras.initializers.RandomNormal(stddev=columns**-0.5, seed=0)
            self.waves = self._constant("waves", (columns, _WAVES), spread)

    def _constant(self, name: str, shape: tuple, initializer: Any, dtype: Any = None) -> Any:
        return self.add_weight(
            shape, initializer, dtype=dtype, trainable=False, autocast=False, name=name
        )

    def adapt(self, features: Any) -> None:
        """Fit it to `features`, an array or a SciPy sparse matrix."""
        if not self.built:
            self.build(features.shape)
        count = features.shape[0]
        sample = features[np.sort(np.random.default_rng(0).permutation(count)[:_SAMPLED_ROWS])]
        stored = sample.count_nonzero() if sp.issparse(sample) else np.count_nonzero(sample)
        is_counts = stored < _COUNTS_DENSITY * np.prod(sample.shape) and sample.min() >= 0
        if is_counts and not self.has_waves:
            sample = sp.csr_array(sample).astype(float)
            self._weigh_by_rarity(sample)
            unit = sample.sorted_indices()
            unit.data = self._unit_rows(_as_tensor(unit)).values.numpy()
        else:
            sample = sample.toarray() if sp.issparse(sample) else sample
            self._standardise(sample)
            unit = self._unit_rows(tf.constant(sample)).numpy()
        self._find_axes(unit)

    def _weigh_by_rarity(self, sample: sp.csr_array) -> None:
        present = sample.count_nonzero(axis=0)
        size = np.sqrt(sample.power(2).sum(axis=0) / np.maximum(present, 1))
        rarity = np.log1p(sample.shape[0] / (1 + present))
        self.offset.assign(np.zeros(self.columns))
        self.scale.assign(rarity / np.where(size > 0, size, np.inf))

    def _standardise(self, sample: np.ndarray) -> None:
        spread = sample.std(axis=0, dtype=float)
        varies = sample.max(axis=0) > sample.min(axis=0)
        self.offset.assign(sample.mean(axis=0, dtype=float))
        self.scale.assign(1 / np.where(varies, spread, np.inf))

    def _find_axes(self, unit: Any) -> None:
        count, (inner, width) = unit.shape[0], self.axes.shape
        basis = np.eye(inner, dtype=np.float32)[:, :width] if inner == width else None
        if basis is None:
            found = randomized_svd(unit, min(width, count), n_iter=3, random_state=0)[2].T
            basis = np.pad(found, [(0, 0), (0, width - found.shape[1])])
        reduced = unit @ basis
        centre = reduced.mean(axis=0)
        variances, turn = np.linalg.eigh(np.cov(reduced.T, ddof=0).reshape(width, width))
        # Few rows make small variances look smaller still, and whitening would inflate noise.
        variances = np.maximum(variances + variances.mean() * width / count, 1e-20)
        turn = (turn * variances ** (-self.whitening / 2))[:, ::-1]
        self.axes.assign(basis @ turn)
        self.centre.assign(centre @ turn)

    def project(self, features: Any) -> np.ndarray:
        """The layer's output for an array or a SciPy sparse matrix, a few rows at a time."""
        stays_sparse = sp.issparse(features) and not (self.has_waves or np.any(self.offset))
        at_once = 1 + _NUMBERS_AT_ONCE // (self.axes.shape[1] if stays_sparse else self.columns)
        projected = np.empty((features.shape[0], self.axes.shape[1]), np.float32)
        for some in pieces(features.shape[0], min(at_once, _SAMPLED_ROWS)):
            rows = features[some]
            rows = rows.toarray() if sp.issparse(rows) and not stays_sparse else rows
            projected[some] = self.call(_as_tensor(rows))
        return projected

    def call(self, rows: Any) -> tf.Tensor:
        unit = self._unit_rows(rows)
        is_sparse = isinstance(unit, tf.SparseTensor)
        product = tf.sparse.sparse_dense_matmul if is_sparse else tf.matmul
        reduced = product(unit, self.axes.value)
        # A row with nothing in it is like no other, not even another such.
        says_something = tf.cast(tf.reduce_any(reduced != 0, axis=-1, keepdims=True), self.dtype)
        return says_something * tf.math.l2_normalize(reduced - self.centre.value, axis=-1)

    def _unit_rows(self, rows: Any) -> Any:
        rows = tf.cast(rows, tf.float64)
        if isinstance(rows, tf.SparseTensor):
            owner, column = tf.unstack(rows.indices, axis=1)
            values = tf.cast(rows.values * tf.gather(self.scale.value, column), self.dtype)
            squared = tf.math.unsorted_segment_sum(values**2, owner, rows.dense_shape[0])
            lengths = tf.gather(tf.sqrt(squared), owner)
            return rows.with_values(tf.math.divide_no_nan(values, lengths))
        rows = tf.cast((rows - self.offset.value) * self.scale.value, self.dtype)
        if self.has_waves:
            phases = tf.matmul(rows, self.waves.value)
            rows = tf.concat([tf.cos(phases), tf.sin(phases)], axis=-1)
        return tf.math.l2_normalize(rows, axis=-1)

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return input_shape[0], self.axes.shape[1]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "width": self.width, "whitening": self.whitening}


def _as_tensor(rows: Any) -> Any:
    if not sp.issparse(rows):
        return tf.constant(rows)
    entries = sp.coo_array(rows)
    return tf.SparseTensor(np.column_stack(entries.coords), entries.data, entries.shape)
