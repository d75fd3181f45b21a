"""Where the points of a map start, so that its layout keeps the data's overall shape."""

from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import scipy.sparse as sp
from sklearn.decomposition import PCA

from hypkeras.affinities.probabilities import Affinities, as_rows
from hypkeras.basics.threads import pieces, single_threaded_blas
from hypkeras.initializers.data_initializer import DataInitializer
from hypkeras.initializers.eigenvectors import leading_eigenvectors
from hypkeras.layers.tsne_embedding import START_SPREAD
from hypkeras.neighbours.distance import as_metric

# Enough rows to find the leading components, unless they would take more numbers than this.
_SAMPLE_ROWS = 8_000
_SAMPLE_NUMBERS = 1 << 25
_MOST_COVARIANCE_COLUMNS = 1000  # beyond these, a randomised solver is faster
_ONE_DEVIATION_PERCENT = 68  # a spread that outliers do not set
_FARTHEST = 10  # in those spreads, so that an outlier does not start far from the rest
_NOISE = 0.01  # in those spreads; it parts copies and fills spare axes
_DEGREE = 30  # `leading_eigenvectors` expects weights that add up to a typical degree for each node


@keras.saving.register_keras_serializable("hypkeras")
@dataclass(eq=False, repr=False)
class PrincipalComponents(DataInitializer):
    """A small copy `(count, dim)` of the data's principal components, to start a map from.

    Args:
        data: `(count, columns)`, dense or sparse.
        metric: A name or a `Distance`, which says what the rows are.
        width: The width of the map's kernel, beside which the start must be small.
        seed: For the rows that are sampled.
    """

    data: Any
    metric: Any = "euclidean"
    width: float = 1.0
    seed: int | None = None

    @property
    def count(self) -> int:
        return np.shape(self.data)[0]

    def values(self, dim: int) -> np.ndarray:
        random = np.random.default_rng(self.seed)
        with single_threaded_blas():
            features = as_metric(self.metric).features(as_rows(self.data), random)
            axes = principal_components(features, dim, random)
        return self.width * _shrunk(axes, dim, random)


@keras.saving.register_keras_serializable("hypkeras")
@dataclass(eq=False, repr=False)
class SpectralLayout(DataInitializer):
    """A small spectral embedding `(count, dim)` of the affinities, for data with no coordinates.

    Args:
        affinities: From `hypkeras.affinities.affinities`.
        width: The width of the map's kernel, beside which the start must be small.
        seed: For the first guess at the eigenvectors.
    """

    affinities: Affinities
    width: float = 1.0
    seed: int | None = None

    @property
    def count(self) -> int:
        return len(self.affinities.order)

    def values(self, dim: int) -> np.ndarray:
        random = np.random.default_rng(self.seed)
        links = self.affinities.joint * np.float32(_DEGREE * self.count)
        with single_threaded_blas():
            modes = leading_eigenvectors(links, count=dim + 4, rounds=10, random=random)
        slowest = modes[:, ::-1][:, :dim]
        return self.width * _shrunk(slowest, dim, random)


def _shrunk(axes: np.ndarray, dim: int, random: np.random.Generator) -> np.ndarray:
    axes = axes - np.median(axes, axis=0)
    spread = np.percentile(abs(axes[:, 0]), _ONE_DEVIATION_PERCENT) or abs(axes).max()
    if spread == 0:  # all the rows are equal, and so are their positions
        return np.zeros((len(axes), dim))
    positions = _NOISE * random.standard_normal((len(axes), dim))
    positions[:, : axes.shape[1]] += np.clip(axes / spread, -_FARTHEST, _FARTHEST)
    return START_SPREAD * positions


def principal_components(data: Any, dim: int, random: np.random.Generator) -> np.ndarray:
    """Up to `dim` of them, from axes that are fitted to a sample."""
    count, columns = data.shape
    is_sparse = sp.issparse(data)
    size = _SAMPLE_ROWS
    if not is_sparse:
        size = max(2 * dim, min(_SAMPLE_ROWS, _SAMPLE_NUMBERS // columns))
    sample = data[np.sort(random.permutation(count)[:size])].astype(float)
    if is_sparse:
        solver, most = "arpack", min(sample.shape) - 1
    else:
        origin = sample[0].copy()  # a covariance would cancel for rows far from zero
        sample -= origin
        solver = "covariance_eigh" if columns <= _MOST_COVARIANCE_COLUMNS else "randomized"
        most = min(sample.shape)
    analysis = PCA(max(1, min(dim, most)), svd_solver=solver, random_state=0)
    with np.errstate(invalid="ignore"):  # the share of variance, where there is none
        axes = analysis.fit(sample).components_.T
    blocks = (data[some] for some in pieces(count, size))
    return np.vstack([(block if is_sparse else block - origin) @ axes for block in blocks])
