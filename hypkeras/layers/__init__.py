"""Keras layers: tables of points, and scores between points."""

from hypkeras.layers.node_bias import NodeBias
from hypkeras.layers.polar_distance import PolarDistance
from hypkeras.layers.polar_embedding import PolarEmbedding
from hypkeras.layers.polar_inner_product import PolarInnerProduct
from hypkeras.layers.walk_score import WalkScore

__all__ = ["NodeBias", "PolarDistance", "PolarEmbedding", "PolarInnerProduct", "WalkScore"]
