"""What an exported hierarchy answers beside what any graph does."""

import numpy as np
import tensorflow as tf

from hypkeras.graphs.lineage import Lineage
from hypkeras.serving.graph_service import GraphService
from hypkeras.serving.name_table import NAMES


class AncestorService(tf.Module):
    """Ancestors, parents first. Shorter lists are padded with `""` and infinite distances."""

    def __init__(self, graph: GraphService, upwards: Lineage) -> None:
        super().__init__()

        def ancestors(nodes: tf.Tensor) -> dict[str, tf.Tensor]:
            rows, known = graph.find(nodes)
            found = upwards(tf.boolean_mask(rows, known), graph.search.points, graph.space)
            owner = tf.gather(tf.where(known)[:, 0], found.owner)

            def by_owner(values: tf.Tensor, padding: str | float) -> tf.Tensor:
                count = tf.size(rows, tf.int64)
                return tf.RaggedTensor.from_value_rowids(values, owner, count).to_tensor(padding)

            return {
                "nodes": by_owner(tf.gather(graph.names, found.row), ""),
                "distance": by_owner(found.distance, np.inf),
                "known": known,
            }

        self.upwards = upwards
        self.endpoints = {"ancestors": tf.function(ancestors, [NAMES], autograph=False)}
