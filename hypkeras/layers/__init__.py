"""Public. Keras layers: tables of points, and scores between points."""

from hypkeras.layers.block_score import BlockScore
from hypkeras.layers.flat_embedding import FlatEmbedding
from hypkeras.layers.link_score import LinkScore
from hypkeras.layers.node_bias import NodeBias
from hypkeras.layers.pair_kernel import PairKernel
from hypkeras.layers.polar_distance import PolarDistance
from hypkeras.layers.polar_embedding import PolarEmbedding
from hypkeras.layers.polar_inner_product import PolarInnerProduct
from hypkeras.layers.tsne_embedding import TSNEEmbedding
from hypkeras.layers.walk_score import WalkScore

__all__ = [
    "BlockScore",
    "FlatEmbedding",
    "LinkScore",
    "NodeBias",
    "PairKernel",
    "PolarDistance",
    "PolarEmbedding",
    "PolarInnerProduct",
    "TSNEEmbedding",
    "WalkScore",
]
