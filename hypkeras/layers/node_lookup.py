import json
from collections.abc import Hashable, Iterable
from typing import Any, Self

import keras
import tensorflow as tf

from hypkeras.basics.assertions import refuse_where
from hypkeras.basics.names import NodeIndex


@keras.saving.register_keras_serializable("hypkeras")
class NodeLookup(keras.layers.Layer):
    """Turns names `(...)`, as strings or integers, into the rows `(...)` of those nodes' table.

    Keras's `StringLookup` keeps row 0 for unknown names, and so gives every node its neighbour's
    point. Here the first node has row 0, and an unknown name is an error. `""` is masked padding.

    Args:
        nodes: The name of each row, as in `embedding.nodes`.
        mask_unknown: Treat an unknown name as padding. Padding has row 0, so the layers that
            follow must heed masks, as `PolarPooling` does.

    Example:

    ```python
    club = hk.embed_graph(nx.les_miserables_graph(), epochs=0, verbose=0)
    names = keras.Input((), dtype="string")
    points = club.model.embedding(hk.layers.NodeLookup(club.nodes)(names))
    model = keras.Model(names, points)
    ```
    """

    def __init__(
        self, nodes: Iterable[Hashable], mask_unknown: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**{**kwargs, "autocast": False})
        self.index = NodeIndex(nodes)
        self.mask_unknown = mask_unknown
        texts = tf.constant(self.index.texts.to_numpy(), tf.string)
        contents = tf.lookup.KeyValueTensorInitializer(texts, tf.range(len(texts)))
        self.rows = tf.lookup.StaticHashTable(contents, default_value=-1)
        self.supports_jit = False  # XLA has no strings
        self.built = True

    def __call__(self, names: Any, **kwargs: Any) -> Any:
        # Keras would take each name in a list for an input of its own.
        is_tensor = isinstance(names, keras.KerasTensor) or tf.is_tensor(names)
        return super().__call__(names if is_tensor else tf.constant(names), **kwargs)

    def call(self, names: tf.Tensor) -> tf.Tensor:
        texts = _as_texts(names)
        rows = self.rows.lookup(texts)
        if not self.mask_unknown:
            is_unknown = (rows < 0) & (texts != "")
            rule = "Every name must be a node's, unless `NodeLookup` has `mask_unknown=True`."
            rows = refuse_where(rows, invalid=is_unknown[..., None], rule=rule)
        return tf.maximum(rows, 0)

    def compute_mask(self, names: Any, previous_mask: Any = None) -> Any:
        if isinstance(names, keras.KerasTensor):
            return keras.KerasTensor(names.shape, dtype="bool")
        return self.rows.lookup(_as_texts(names)) >= 0

    def compute_output_spec(self, names: keras.KerasTensor) -> keras.KerasTensor:
        return keras.KerasTensor(names.shape, dtype="int32")

    def get_config(self) -> dict[str, Any]:
        own = {"nodes": self.index.to_json(), "mask_unknown": self.mask_unknown}
        return {**super().get_config(), **own}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**{**config, "nodes": json.loads(config["nodes"])})


def _as_texts(names: tf.Tensor) -> tf.Tensor:
    if names.dtype.is_floating:
        raise ValueError('Names are strings or integers. Give `keras.Input` a `dtype` of "string".')
    return names if names.dtype == tf.string else tf.strings.as_string(names)
