"""Public. From a table of vectors to neighbour probabilities."""

from hypkeras.affinities.landmarks import Landmarks, landmarks
from hypkeras.affinities.probabilities import Affinities, affinities
from hypkeras.neighbours.distance import Distance, find_neighbours
from hypkeras.neighbours.metric import Neighbours

__all__ = [
    "Affinities",
    "Distance",
    "Landmarks",
    "Neighbours",
    "affinities",
    "find_neighbours",
    "landmarks",
]
