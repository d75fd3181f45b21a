"""Every measure that suits a map, beside its flat twin if asked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from hypkeras import evaluation
from hypkeras.affinities import Distance
from hypkeras.basics.checks import check_choice
from hypkeras.basics.labels import Labels
from hypkeras.evaluation.classification import classification_in_bounded_time
from hypkeras.geometry import to_tangent
from hypkeras.tsne.estimator import QUALITY_NEIGHBOURS, MapEstimator

TASKS = ("classification", "fidelity")


def score_map(
    estimator: MapEstimator,
    labels: Any,
    tasks: Sequence[str] | None,
    baseline: bool,
    verbose: int,
    data: Any,
) -> pd.DataFrame:
    labels = estimator.scene(labels).labels
    if tasks is None:
        is_unsuited = {
            "classification": labels is None or labels.continuous,
            "fidelity": estimator.mapped_rows(data) is None and not estimator.quality(),
        }
        tasks = [task for task in TASKS if not is_unsuited[task]]
    for task in tasks:
        check_choice("tasks", task, TASKS)
    if baseline and not estimator.space.curved:
        raise ValueError("This map is flat already, so it is its own baseline.")
    columns = {estimator.geometry: _scores(estimator, labels, tasks, data)}
    if baseline:
        rows, distance = _needed_rows(estimator, data)
        twin = estimator.flat_twin().set_params(verbose=verbose)
        twin.set_params(metric=distance.metric).fit(rows)
        columns["euclidean"] = _scores(twin, labels, tasks, rows)
    return pd.DataFrame(columns)


def fidelity(estimator: MapEstimator, data: Any = None) -> dict[str, np.ndarray]:
    """How true each point of a fitted map is to its row. Without the rows, what its run kept."""
    if estimator.mapped_rows(data) is None and (kept := estimator.quality()):
        return kept
    rows, distance = _needed_rows(estimator, data)
    count = rows.shape[0]
    quality = evaluation.map_quality(
        rows.reshape(count, -1),
        estimator.embedding_,
        k=max(1, min(QUALITY_NEIGHBOURS, (count - 1) // 2)),
        metric=distance,
        geometry=estimator.geometry,
    )
    return vars(quality)


def _needed_rows(estimator: MapEstimator, data: Any) -> tuple[Any, Distance]:
    if (found := estimator.mapped_rows(data)) is None:
        raise ValueError(
            "This map does not hold its data. Give it with --rows (`data=` of `evaluate`)."
        )
    return found


def _scores(
    estimator: MapEstimator, labels: Labels | None, tasks: Sequence[str], data: Any
) -> dict[str, float]:
    scores = {}
    if hasattr(estimator, "kl_divergence_"):
        scores["kl_divergence"] = estimator.kl_divergence_
    if "fidelity" in tasks:
        scores |= {name: np.nanmean(each) for name, each in fidelity(estimator, data).items()}
    if "classification" in tasks:
        scores |= classification_in_bounded_time(to_tangent(estimator.polar_).numpy(), labels)
    return scores
