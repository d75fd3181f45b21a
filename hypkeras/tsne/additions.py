"""New rows in a finished map: how unusual each is, and a map that has them too."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypkeras.basics.labels import as_labels
from hypkeras.files.vector_table import Vectors
from hypkeras.neighbours.metric import Metric
from hypkeras.tsne.about import About

_NEIGHBOURS = 5
_SAMPLED_ROWS = 1000
_USUAL_SHARE = 0.99


def novelty(metric: Metric, mapped: Any, rows: Any, threads: int) -> np.ndarray:
    """Each row's distance to the nearest mapped ones, over what 99% of those stay within."""
    count = mapped.shape[0]
    k = min(_NEIGHBOURS, count - 1)
    sample = mapped[np.sort(np.random.default_rng(0).permutation(count)[:_SAMPLED_ROWS])]
    _, among_mapped = metric.nearest_among(mapped, sample, k + 1, threads)
    usual = np.quantile(np.sort(among_mapped)[:, 1:].mean(axis=1), _USUAL_SHARE)
    _, distances = metric.nearest_among(mapped, rows, k, threads)
    return distances.mean(axis=1) / max(usual, np.finfo(float).tiny)


def stacked(parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    return sp.csr_array(sp.vstack(parts)) if any(map(sp.issparse, parts)) else np.vstack(parts)


def about_both(old: About, count: int, new: Vectors, scores: np.ndarray) -> About:
    """The new rows follow the `count` old ones, and only they have a `novelty`."""
    total = count + len(scores)
    frames = [
        pd.DataFrame(index=range(size)) if frame is None else frame
        for frame, size in ((old.attributes, count), (new.attributes, len(scores)))
    ]
    attributes = pd.concat([frames[0], frames[1].assign(novelty=scores)], ignore_index=True)
    names = None
    if old.names is not None or new.names is not None:
        is_numbered = new.names is None or not new.report.get("id")
        names = [
            *(old.names or range(count)),
            *(range(count, total) if is_numbered else new.names or []),
        ]
    labels, title = None, old.report.get("label")
    if title in attributes:
        labels = attributes[title]
    elif old.labels is not None:
        labels = as_labels(old.labels, count).take(np.append(np.arange(count), [-1] * len(scores)))
    return replace(old, names=names, labels=labels, attributes=attributes, genes=None, quality={})
