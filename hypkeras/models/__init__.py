"""Keras models."""

from hypkeras.models.graph_model import GraphModel
from hypkeras.models.polar_skip_gram import PolarSkipGram
from hypkeras.models.tsne_model import TSNEModel
from hypkeras.models.walk_model import WalkModel

__all__ = ["GraphModel", "PolarSkipGram", "TSNEModel", "WalkModel"]
