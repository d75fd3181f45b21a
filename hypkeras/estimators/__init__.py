"""Maps with scikit-learn's interface."""

from hypkeras.estimators.parametric_tsne import ParametricTSNE
from hypkeras.estimators.single_cell import map_anndata
from hypkeras.estimators.tsne import TSNE

__all__ = ["TSNE", "ParametricTSNE", "map_anndata"]
