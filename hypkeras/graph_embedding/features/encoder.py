"""What an embedding keeps of its features: the way from new ones to answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from hypkeras.basics.threads import pieces
from hypkeras.files.new_rows import check_all_kept
from hypkeras.files.recipe import Recipe
from hypkeras.files.vector_table import Vectors
from hypkeras.graph_embedding.features.rows import as_features
from hypkeras.layers import FeatureProjection, PolarPrototypes

_OUTPUTS_AT_ONCE = 1 << 24


@dataclass(eq=False)
class Encoder:
    """It holds no node's features once it is saved.

    Attributes:
        model: From features to a point, or else to a logit for each node that was trained on.
        recipe: How the features were taken from their table, if they came in one.
        projected: The nodes' own rows after the first layer, for training again.
    """

    model: keras.Sequential
    recipe: Recipe | None = None
    projected: np.ndarray | None = None

    @property
    def projection(self) -> FeatureProjection:
        return self.model.layers[0]

    @property
    def ranks_nodes(self) -> bool:
        return isinstance(self.model.layers[-1], PolarPrototypes)

    def read(self, source: Any) -> Vectors:
        features, columns = as_features(source, self.recipe), self.projection.columns
        if features.data.shape[1] != columns:
            raise ValueError(
                f"`features` must have the {columns:,} columns that the embedding was trained on. "
                f"Received {features.data.shape[1]:,}."
            )
        if not isinstance(source, Vectors):
            check_all_kept(features)
        return features

    def project(self, features: Any) -> np.ndarray:
        return self.projection.project(self.read(features).data)

    def outputs(self, features: Any) -> Iterator[tf.Tensor]:
        """The model's, a few rows at a time. Calling it whole would make sparse rows dense."""
        projected = self.project(features)
        for some in pieces(len(projected), 1 + _OUTPUTS_AT_ONCE // self.model.output_shape[1]):
            values = projected[some]
            for layer in self.model.layers[1:]:
                values = layer(values)
            yield values
