"""Public. Keras callbacks."""

from hypkeras.callbacks.anneal_on_plateau import AnnealOnPlateau
from hypkeras.callbacks.checkpoint import Checkpoint
from hypkeras.callbacks.divergence_guard import DivergenceError, DivergenceGuard
from hypkeras.callbacks.embedding_board import EmbeddingBoard
from hypkeras.callbacks.exchange_weights import ExchangeWeights
from hypkeras.callbacks.node_moves import NodeMoves
from hypkeras.callbacks.progress_bar import ProgressBar
from hypkeras.callbacks.stop_when_settled import StopWhenSettled

__all__ = [
    "AnnealOnPlateau",
    "Checkpoint",
    "DivergenceError",
    "DivergenceGuard",
    "EmbeddingBoard",
    "ExchangeWeights",
    "NodeMoves",
    "ProgressBar",
    "StopWhenSettled",
]
