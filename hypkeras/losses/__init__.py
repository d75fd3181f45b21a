"""Keras losses."""

from hypkeras.losses.kl_divergence import KLDivergence
from hypkeras.losses.skip_gram_loss import SkipGramLoss
from hypkeras.losses.window_loss import WindowLoss

__all__ = ["KLDivergence", "SkipGramLoss", "WindowLoss"]
