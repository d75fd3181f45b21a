"""Public. Starts read off a graph or a table, which supply most of an embedding's quality."""

from hypkeras.initializers.balanced_bias import BalancedBias
from hypkeras.initializers.communities import Communities
from hypkeras.initializers.exact_tree import ExactTree
from hypkeras.initializers.maps import PrincipalComponents, SpectralLayout
from hypkeras.initializers.patch import Patch
from hypkeras.initializers.popularity import Popularity
from hypkeras.initializers.spanning_tree import SpanningTree

__all__ = [
    "BalancedBias",
    "Communities",
    "ExactTree",
    "Patch",
    "Popularity",
    "PrincipalComponents",
    "SpanningTree",
    "SpectralLayout",
]
