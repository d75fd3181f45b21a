"""Public. Measures of graph embeddings and maps. `hypkeras.evaluate` runs those that suit one."""

from hypkeras.evaluation.classification import classification
from hypkeras.evaluation.links import link_auc, non_edges, split_ancestors, split_edges
from hypkeras.evaluation.maps import MapQuality, map_quality
from hypkeras.evaluation.structure import distortion, greedy_routing, reconstruction

__all__ = [
    "MapQuality",
    "classification",
    "distortion",
    "greedy_routing",
    "link_auc",
    "map_quality",
    "non_edges",
    "reconstruction",
    "split_ancestors",
    "split_edges",
]
