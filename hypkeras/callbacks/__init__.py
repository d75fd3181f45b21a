"""Keras callbacks."""

from hypkeras.callbacks.checkpoint import Checkpoint
from hypkeras.callbacks.divergence_guard import DivergenceError, DivergenceGuard
from hypkeras.callbacks.embedding_board import EmbeddingBoard
from hypkeras.callbacks.progress_bar import ProgressBar

__all__ = ["Checkpoint", "DivergenceError", "DivergenceGuard", "EmbeddingBoard", "ProgressBar"]
