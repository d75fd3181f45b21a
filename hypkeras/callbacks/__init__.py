"""Public. Keras callbacks."""

from hypkeras.callbacks.checkpoint import Checkpoint
from hypkeras.callbacks.divergence_guard import DivergenceError, DivergenceGuard
from hypkeras.callbacks.embedding_board import EmbeddingBoard
from hypkeras.callbacks.node_moves import NodeMoves
from hypkeras.callbacks.progress_bar import ProgressBar
from hypkeras.callbacks.stop_when_settled import StopWhenSettled

__all__ = [
    "Checkpoint",
    "DivergenceError",
    "DivergenceGuard",
    "EmbeddingBoard",
    "NodeMoves",
    "ProgressBar",
    "StopWhenSettled",
]
