"""t-SNE's own measures of a flat map, whichever tool made it."""

import math

import numpy as np

from hypkeras.affinities import Affinities
from hypkeras.evaluation.maps import recall_of
from hypkeras.forces.gradient import MOST_DIMENSIONS, Forces, SparseAffinities


def tsne_scores(affinities: Affinities, points: np.ndarray, k: int = 10) -> dict[str, float]:
    """The `kl_divergence`, with every pair in its normaliser, and the mean neighbour `recall`.

    Args:
        affinities: The data's, from `hypkeras.affinities.affinities`.
        points: The flat map, `(count, dim)` in 1 to 3 dimensions.
        k: The number of neighbours to compare.
    """
    points, count = np.asarray(points, np.float32), len(affinities.order)
    if points.ndim != 2 or len(points) != count or points.shape[1] > MOST_DIMENSIONS:
        raise ValueError(
            f"The map needs {count:,} rows of 1 to {MOST_DIMENSIONS} numbers. Received shape "
            f"{points.shape}."
        )
    if (neighbours := affinities.nearest(k)) is None:
        raise ValueError(f"Recall needs equally many neighbours for each row, and at least {k}.")
    joint = affinities.packed_joint
    pairs = SparseAffinities(affinities.order, joint.indptr, joint.indices, joint.data)
    exact = Forces(tail=1.0, curved=False, angle=0.0, grid=False, threads=None)
    _, normaliser = exact.gradient(points, pairs, exaggeration=1.0)
    cross_entropy = exact.attraction_energy(points, pairs) + math.log(normaliser)
    return {
        "kl_divergence": cross_entropy - affinities.entropy,
        "recall": float(recall_of(neighbours, points, "euclidean").mean()),
    }
