"""One call: `TSNE` and `ParametricTSNE`, which have scikit-learn's interface."""

from hypkeras.tsne.nonparametric import TSNE
from hypkeras.tsne.parametric import ParametricTSNE
from hypkeras.tsne.single_cell import map_anndata

__all__ = ["TSNE", "ParametricTSNE", "map_anndata"]
