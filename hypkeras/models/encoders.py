"""The default encoders of parametric t-SNE."""

from __future__ import annotations

from typing import Any

import keras
import numpy as np
from keras import layers
from sklearn.decomposition import PCA

_MOST_COLUMNS = 64
_WIDTH, _DEPTH = 128, 6


def default_encoder(rows: np.ndarray, dim: int = 2, seed: int = 0) -> keras.Sequential:
    """A deep, narrow network that takes `rows` raw; it begins with convolutions for images.

    A map folds its data many times over, which depth does more cheaply than width. Wide vectors
    first pass through their principal components, fixed, as directions beyond those only overfit.
    """
    random = np.random.default_rng(seed)
    sample = rows[np.sort(random.permutation(len(rows))[: min(8000, (1 << 25) // rows[0].size)])]
    sample, is_image = sample.astype(float), rows.ndim in (3, 4)

    def seeded() -> dict[str, Any]:
        return {"kernel_initializer": keras.initializers.GlorotUniform(int(random.integers(2**31)))}

    centre = sample.mean(axis=None if is_image else 0)
    sample -= centre
    spread = sample.std() or 1.0
    stack = [
        keras.Input(rows.shape[1:]),
        layers.Rescaling(1.0, offset=(-centre).tolist()),
        layers.Rescaling(float(1 / spread)),
    ]
    if is_image:
        stack.append(layers.Reshape((*rows.shape[1:3], -1)))
        side, filters = max(rows.shape[1:3]), 16
        stack.append(layers.Conv2D(filters, 6, 3, "same", activation="silu", **seeded()))
        while (side := side / 2) > 12:
            filters = min(2 * filters, 128)
            stack.append(layers.Conv2D(filters, 3, 2, "same", activation="silu", **seeded()))
    stack.append(layers.Flatten())
    projection = None
    if not is_image and min(len(sample), sample[0].size) > _MOST_COLUMNS:
        sample = sample.reshape(len(sample), -1) / spread
        axes = PCA(_MOST_COLUMNS, random_state=seed).fit(sample).components_.T
        stack.append(projection := layers.Dense(_MOST_COLUMNS, use_bias=False, trainable=False))
    stack += [layers.Dense(_WIDTH, "silu", **seeded()) for _ in range(_DEPTH)]
    encoder = keras.Sequential([*stack, layers.Dense(dim, **seeded())], name="encoder")
    if projection is not None:
        projection.set_weights([axes / ((sample @ axes).std() or 1)])
    return encoder
