"""Public. Keras layers: tables of points, steps from and to points, and scores between them."""

from hypkeras.layers.block_score import BlockScore
from hypkeras.layers.feature_projection import FeatureProjection
from hypkeras.layers.flat_embedding import FlatEmbedding
from hypkeras.layers.link_score import LinkScore
from hypkeras.layers.node_bias import NodeBias
from hypkeras.layers.node_lookup import NodeLookup
from hypkeras.layers.pair_kernel import PairKernel
from hypkeras.layers.polar_dense import PolarDense
from hypkeras.layers.polar_distance import PolarDistance
from hypkeras.layers.polar_embedding import PolarEmbedding
from hypkeras.layers.polar_inner_product import PolarInnerProduct
from hypkeras.layers.polar_pooling import PolarPooling
from hypkeras.layers.polar_prototypes import PolarPrototypes
from hypkeras.layers.to_polar import ToPolar
from hypkeras.layers.to_tangent import ToTangent
from hypkeras.layers.tsne_embedding import TSNEEmbedding
from hypkeras.layers.walk_score import WalkScore

__all__ = [
    "BlockScore",
    "FeatureProjection",
    "FlatEmbedding",
    "LinkScore",
    "NodeBias",
    "NodeLookup",
    "PairKernel",
    "PolarDense",
    "PolarDistance",
    "PolarEmbedding",
    "PolarInnerProduct",
    "PolarPooling",
    "PolarPrototypes",
    "TSNEEmbedding",
    "ToPolar",
    "ToTangent",
    "WalkScore",
]
