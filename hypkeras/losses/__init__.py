"""Keras losses."""

from hypkeras.losses.skip_gram_loss import SkipGramLoss
from hypkeras.losses.window_loss import WindowLoss

__all__ = ["SkipGramLoss", "WindowLoss"]
