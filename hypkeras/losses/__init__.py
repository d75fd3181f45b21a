"""Public. Keras losses."""

from hypkeras.losses.distance_correlation import DistanceCorrelation
from hypkeras.losses.kl_divergence import KLDivergence
from hypkeras.losses.ranking_loss import RankingLoss
from hypkeras.losses.sampled_kl_divergence import SampledKLDivergence
from hypkeras.losses.skip_gram_loss import SkipGramLoss
from hypkeras.losses.window_loss import WindowLoss

__all__ = [
    "DistanceCorrelation",
    "KLDivergence",
    "RankingLoss",
    "SampledKLDivergence",
    "SkipGramLoss",
    "WindowLoss",
]
