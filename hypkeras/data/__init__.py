"""Public. tf.data pipelines."""

from hypkeras.data.edge_blocks import edge_blocks
from hypkeras.data.map_steps import map_steps
from hypkeras.data.neighbour_pairs import neighbour_pairs
from hypkeras.data.node_pairs import node_pairs
from hypkeras.data.walk_pairs import walk_pairs
from hypkeras.data.walks import walks

__all__ = ["edge_blocks", "map_steps", "neighbour_pairs", "node_pairs", "walk_pairs", "walks"]
