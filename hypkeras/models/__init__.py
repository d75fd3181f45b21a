"""Public. Keras models."""

from hypkeras.models.edge_model import EdgeModel
from hypkeras.models.encoders import default_encoder
from hypkeras.models.feature_model import FeatureModel
from hypkeras.models.graph_model import GraphModel
from hypkeras.models.link_model import LinkModel
from hypkeras.models.parametric_tsne_model import ParametricTSNEModel
from hypkeras.models.polar_skip_gram import PolarSkipGram
from hypkeras.models.tsne_model import TSNEModel
from hypkeras.models.walk_model import WalkModel

__all__ = [
    "EdgeModel",
    "FeatureModel",
    "GraphModel",
    "LinkModel",
    "ParametricTSNEModel",
    "PolarSkipGram",
    "TSNEModel",
    "WalkModel",
    "default_encoder",
]
