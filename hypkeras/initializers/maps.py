"""Where the points of a map start, so that its layout keeps the data's overall shape."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.decomposition import PCA

from hypkeras.affinities.probabilities import Affinities
from hypkeras.basics.threads import pieces, single_threaded_blas
from hypkeras.initializers.eigenvectors import slow_modes
from hypkeras.neighbours.distance import Distance
from hypkeras.neighbours.search import is_searched_densely
from hypkeras.neighbours.space import is_neighbour_graph

_SPREAD = 0.01
_SAMPLE = 8_000


def start(data: Any, distance: Distance, found: Affinities, dim: int, seed: int) -> np.ndarray:
    """A small copy of the principal components, or of a neighbour graph's slowest modes."""
    random = np.random.default_rng(seed)
    with single_threaded_blas():
        if is_neighbour_graph(data, distance):
            links = found.joint * np.float32(30 * data.shape[0])
            axes = slow_modes(links, dim + 4, 10, random)[:, ::-1][:, :dim]
        elif distance.metric == "precomputed":  # distances to landmarks serve as coordinates
            axes = principal_components(data[:, random.permutation(len(data))[:500]], dim, random)
        else:
            dense = is_searched_densely(data, distance)
            axes = principal_components(distance.coordinates(data) if dense else data, dim, random)
    axes = axes - np.median(axes, axis=0)
    # An outlier must neither shrink the others to nothing nor start far from them.
    typical = np.percentile(abs(axes[:, 0]), 68) or abs(axes).max()
    if typical == 0:  # all the rows are equal, and so are their positions
        return np.zeros((len(axes), dim))
    positions = 0.01 * random.standard_normal((len(axes), dim))  # parts copies, fills spare axes
    positions[:, : axes.shape[1]] += np.clip(axes / typical, -10, 10)
    return _SPREAD * positions


def principal_components(data: Any, dim: int, random: np.random.Generator) -> np.ndarray:
    sparse = sp.issparse(data)
    rows = _SAMPLE if sparse else max(2 * dim, min(_SAMPLE, (1 << 25) // data.shape[1]))
    sample = data[np.sort(random.permutation(data.shape[0])[:rows])].astype(float)
    centre = 0 if sparse else sample[0].copy()
    if not sparse:
        sample -= centre
    count = max(1, min(dim, min(sample.shape) - sparse))
    solver = "arpack" if sparse else "covariance_eigh" if data.shape[1] <= 1000 else "randomized"
    with np.errstate(invalid="ignore"):  # the share of variance, where there is none
        axes = PCA(count, svd_solver=solver, random_state=0).fit(sample).components_.T
    blocks = (data[some] for some in pieces(data.shape[0], rows))
    return np.vstack([(block if sparse else block - centre) @ axes for block in blocks])
