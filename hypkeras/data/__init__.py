"""tf.data pipelines."""

from hypkeras.data.map_steps import map_steps
from hypkeras.data.walk_pairs import walk_pairs
from hypkeras.data.walks import walks

__all__ = ["map_steps", "walk_pairs", "walks"]
