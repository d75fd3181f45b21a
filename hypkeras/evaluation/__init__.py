"""Public. Measures of graph embeddings and maps. `hypkeras.evaluate` runs those that suit one."""

from hypkeras.evaluation.classification import classification
from hypkeras.evaluation.divergence import tsne_scores
from hypkeras.evaluation.links import link_auc, non_edges, split_ancestors, split_edges
from hypkeras.evaluation.maps import MapQuality, map_quality
from hypkeras.evaluation.parents import parent_ranking, split_leaves
from hypkeras.evaluation.structure import distortion, greedy_routing, reconstruction

__all__ = [
    "MapQuality",
    "classification",
    "distortion",
    "greedy_routing",
    "link_auc",
    "map_quality",
    "non_edges",
    "parent_ranking",
    "reconstruction",
    "split_ancestors",
    "split_edges",
    "split_leaves",
    "tsne_scores",
]
