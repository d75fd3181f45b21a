"""Maps with scikit-learn's interface."""

from hypkeras.estimators.tsne import TSNE

__all__ = ["TSNE"]
