"""From a table of vectors to neighbour probabilities."""

from hypkeras.affinities.inputs import Distance
from hypkeras.affinities.landmarks import Landmarks, landmarks
from hypkeras.affinities.neighbours import Neighbours, find_neighbours
from hypkeras.affinities.probabilities import Affinities, affinities

__all__ = [
    "Affinities",
    "Distance",
    "Landmarks",
    "Neighbours",
    "affinities",
    "find_neighbours",
    "landmarks",
]
