from typing import Any

import keras
import tensorflow as tf

from hypkeras import geometry as geometries
from hypkeras.basics.checks import check_count
from hypkeras.geometry import from_tangent
from hypkeras.layers.moderation import moderated
from hypkeras.layers.table import Table


@keras.saving.register_keras_serializable("hypkeras")
class PolarEmbedding(Table):
    """Turns ids `(...)` into polar points `(..., 1 + dim)`: the radius, then the unit direction.

    The weight holds `radius * direction`. Any value of it is a valid point, so every optimizer
    can train it; those in `hypkeras.optimizers` also respect the curvature. Gradients stay
    moderate at the origin, where the least move turns a direction right round.

    Args:
        input_dim: The number of ids.
        dim: The dimension of the space, at least 2.
        geometry: `"hyperbolic"`, or `"euclidean"` for a flat baseline.
        initializer: Gives `radius * direction`: an initializer, such as those of
            `hypkeras.initializers`, or an array `(input_dim, dim)`.
        embeddings_regularizer: A penalty on `radius * direction`; `"l2"` draws points inwards.
        mask_zero: Id 0 is padding, which the layers that follow pass over. A trained graph's row 0
            is a node, so pad its names instead; see `NodeLookup`.

    Example:

    ```python
    table = hk.layers.PolarEmbedding(input_dim=100, dim=8)
    pairs = keras.Input((2,), dtype="int32")
    points = table(pairs)
    distances = hk.layers.PolarDistance()([points[:, 0], points[:, 1]])
    model = keras.Model(pairs, distances)
    model.compile(hk.optimizers.RiemannianAdagrad(0.1), loss="mse")
    ```
    """

    def __init__(
        self,
        input_dim: int,
        dim: int = 2,
        geometry: str = "hyperbolic",
        initializer: Any = "random_normal",
        embeddings_regularizer: Any = None,
        mask_zero: bool = False,
        **kwargs: Any,
    ) -> None:
        space = geometries.get(geometry)
        dim = check_count("dim", dim, least=2)
        super().__init__(input_dim, dim, initializer, weight_name="tangent", **kwargs)
        self.dim = dim
        self.geometry = geometry
        # Optimizers read this to tell a table of points from an ordinary weight.
        self.table.space = space
        self.table.regularizer = keras.regularizers.get(embeddings_regularizer)
        self.mask_zero = mask_zero

    @property
    def points(self) -> tf.Tensor:
        """Every row as a polar point, `(input_dim, 1 + dim)`."""
        return from_tangent(self.table.value)

    def lookup(self, ids: tf.Tensor) -> tf.Tensor:
        """The points of `ids` with no limit on their gradient: cheaper, for smooth scores."""
        return from_tangent(self.rows(ids))

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return moderated(self.lookup(ids))

    def compute_mask(self, ids: Any, previous_mask: Any = None) -> Any:
        if not self.mask_zero:
            return previous_mask
        is_present = keras.ops.not_equal(ids, 0)
        return is_present if previous_mask is None else is_present & previous_mask

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return (*input_shape, 1 + self.dim)

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "dim": self.dim,
            "geometry": self.geometry,
            "embeddings_regularizer": keras.regularizers.serialize(self.table.regularizer),
            "mask_zero": self.mask_zero,
        }
