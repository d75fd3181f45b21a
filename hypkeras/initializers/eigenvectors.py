"""A graph's spectral embedding. Its leading eigenvectors are the slowest modes of diffusion."""

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.progress import counting
from hypkeras.basics.threads import pieces
from hypkeras.graphs.propagation import propagate

_FILTER_DEGREE = 8  # a higher one would let the slowest mode swamp the rest in float32
_ROWS_AT_ONCE = 4096  # their copy in float64 stays in the cache
# Added to every degree, as in regularised spectral clustering. Without it, each tiny component or
# dangling clique would claim an eigenvector for itself.
_ADDED_DEGREE = 1.5
_LEAST_WEIGHT = 0.01  # so that the fast modes of a small graph still part its nodes


def leading_eigenvectors(
    links: sp.csr_array, count: int, rounds: int, random: np.random.Generator
) -> np.ndarray:
    """Up to `count` leading eigenvectors of the normalised adjacency, times their eigenvalues.

    This is subspace iteration with a Chebyshev filter. It stops after `rounds`, converged or
    not: a blend of slow modes starts an embedding as well as the exact ones do.
    """
    size = links.shape[0]
    scale = (1 / np.sqrt(links.sum(axis=1) + _ADDED_DEGREE)).astype(np.float32)
    weights = links.data * np.repeat(scale, np.diff(links.indptr)) * scale[links.indices]
    operator = sp.csr_array((weights, links.indices, links.indptr), shape=links.shape)
    vectors = random.standard_normal((size, min(count + 1, size)), dtype=np.float32)
    cut = 0.0
    advance = counting(rounds)
    for _ in range(rounds):
        vectors = _orthonormal(_damp_below(operator, vectors, cut))
        values, rotation = np.linalg.eigh(vectors.T @ propagate(operator, vectors))
        vectors, cut = vectors @ rotation, max(float(values[0]), 0.0)
        advance()
    # The slowest mode of all only repeats the degrees.
    return vectors[:, :-1] * np.maximum(values[:-1], _LEAST_WEIGHT)


def _damp_below(operator: sp.csr_array, vectors: np.ndarray, cut: float) -> np.ndarray:
    """Apply the polynomial that stays within ±1 on `[-1, cut]` and grows fastest above it.

    This overwrites `vectors`.
    """
    stretch, shift = 2 / (1 + cut), (1 - cut) / (1 + cut)  # they take that range to [-1, 1]
    previous, current = vectors, propagate(operator, vectors, neighbours=stretch, own=shift)
    for _ in range(_FILTER_DEGREE - 1):
        following = propagate(
            operator, current, neighbours=2 * stretch, own=2 * shift, in_place_of=previous
        )
        previous, current = current, following
    return current


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """Through the Gram matrix, which on tall blocks is several times faster than QR."""
    blocks = (vectors[some].astype(float) for some in pieces(len(vectors), _ROWS_AT_ONCE))
    values, rotation = np.linalg.eigh(sum(block.T @ block for block in blocks))
    return vectors @ (rotation / np.sqrt(np.maximum(values, 1e-13 * values[-1]))).astype(np.float32)
