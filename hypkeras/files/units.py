"""Whether a table's columns are in one unit, and so must keep their own spreads."""

import re
from collections.abc import Sequence

import numpy as np

_SAMPLED_ROWS = 5000
_ALIKE = 5.0  # times the narrowest column's spread; within it, none drowns the others
_MANY_COLUMNS = 16  # more than a spreadsheet of measures usually has of one kind
_VERY_MANY_COLUMNS = 100
_CENTRED = 0.35  # of a standard deviation
_LEAST_FLOOR_SHARE = 0.6
_MOST_FLAG_SHARE = 0.3
_LEAST_DISPERSION = 0.7  # counts have a variance of at least their mean, give or take sampling
_AXES = r"(?i)(x_)?(pca?|pixel|px|dim|emb(edding)?|latent|component|umap|t-?sne|gene)[\W_]?\d+"


def have_one_unit(values: np.ndarray, titles: Sequence[str] = ()) -> bool:
    """True of pixels, principal components, embeddings and gene counts."""
    values = np.asarray(values[:: len(values) // _SAMPLED_ROWS + 1], float)
    values = values[:, values.max(axis=0) > values.min(axis=0)]
    columns = values.shape[1]
    if columns < 2 or (titles and all(re.fullmatch(_AXES, title) for title in titles)):
        return True
    spread, mean = values.std(axis=0), values.mean(axis=0)
    narrow, wide = np.quantile(
        spread, [0.1, 0.9 if columns >= _VERY_MANY_COLUMNS else 1], method="lower"
    )
    is_centred = np.quantile(abs(mean) / spread, 0.75) < _CENTRED + 2 / np.sqrt(len(values)) * (
        columns >= _MANY_COLUMNS
    )
    if wide <= _ALIKE * narrow or is_centred:
        return True
    # Flags share their floor and are counts too, but say nothing about an income beside them.
    is_flag = ((values == values.min(axis=0)) | (values == values.max(axis=0))).all(axis=0)
    has_flags = columns < _VERY_MANY_COLUMNS and is_flag.mean() > _MOST_FLAG_SHARE
    if columns < _MANY_COLUMNS or has_flags:
        return False
    shares_floor = (values.min(axis=0) == values.min()).mean() >= _LEAST_FLOOR_SHARE
    is_dispersed = np.mean(spread**2 >= _LEAST_DISPERSION * mean) >= 0.8
    are_counts = values.min() >= 0 and (values % 1 == 0).all() and is_dispersed
    return bool(shares_floor or are_counts)
