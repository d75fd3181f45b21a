"""tf.data pipelines."""

from hypkeras.data.walk_pairs import walk_pairs
from hypkeras.data.walks import walks

__all__ = ["walk_pairs", "walks"]
