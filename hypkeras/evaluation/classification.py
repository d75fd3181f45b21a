"""How well a linear classifier recovers labels from an embedding."""

import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier

from hypkeras.basics.labels import Labels, as_labels

_MOST_ROWS = 50_000  # more would change a score by less than its error
_INVERSE_REGULARISATION = 10.0
_PAPER_INVERSE_REGULARISATION = 1.8  # from the authors' code
_MOST_LABELS_TO_REPEAT = 100_000  # rows times classes, up to which ten repeats take seconds


def classification(
    features: np.ndarray,
    labels: Labels | np.ndarray,
    labelled: float = 0.5,
    repeats: int = 10,
    paper: bool = False,
) -> dict[str, float]:
    """Macro- and micro-F1 of one-vs-rest logistic regression, with macro-F1's standard error.

    Each test row is given as many labels as it truly has. Rows without a label are left out.

    Args:
        features: `(rows, dim)`, as in `embedding.tangent`. They are centred and scaled as a whole.
        labels: One for each row, or a list for each, or an indicator matrix `(rows, classes)`.
        labelled: The share of the rows to train on.
        repeats: The number of random splits.
        paper: Use the features as they are, with the regularisation of Chamberlain et al.
            Their features are `embedding.poincare`.
    """
    labels = as_labels(labels, len(features))
    if labels.fractional:
        raise ValueError("Classification needs classes, but these labels are amounts.")
    rows = np.flatnonzero(labels.first >= 0)
    if len(rows) > _MOST_ROWS:
        rows = np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)
    features = np.asarray(features, float)[rows]
    truth = labels.members[rows].toarray()
    truth = truth[:, truth.any(axis=0)]
    cut = int(labelled * len(rows))
    if truth.shape[1] < 2 or not 0 < cut < len(rows):
        raise ValueError("Classification needs two classes, and rows both to train and to test on.")
    if not paper:
        features = features - features.mean(axis=0)
        features /= np.linalg.norm(features) / np.sqrt(len(rows))
    strength = _PAPER_INVERSE_REGULARISATION if paper else _INVERSE_REGULARISATION
    classifier = OneVsRestClassifier(LogisticRegression(C=strength, max_iter=500))
    scores = np.empty((repeats, 2))
    for repeat in range(repeats):
        shuffled = np.random.RandomState(repeat).permutation(len(rows))
        train, test = shuffled[:cut], shuffled[cut:]
        with warnings.catch_warnings(action="ignore"):  # a rare class may miss a split
            chances = classifier.fit(features[train], truth[train]).predict_proba(features[test])
        guess = np.zeros_like(truth[test])
        wanted = np.arange(truth.shape[1]) < truth[test].sum(axis=1)[:, None]
        np.put_along_axis(guess, np.argsort(-chances), wanted, axis=1)
        score = partial(f1_score, truth[test], guess, zero_division=0)
        scores[repeat] = score(average="macro"), score(average="micro")
    macro, micro = scores.mean(axis=0).tolist()
    error = float(scores[:, 0].std() / np.sqrt(max(repeats - 1, 1)))
    return {"macro_f1": macro, "micro_f1": micro, "macro_f1_error": error}


def classification_in_bounded_time(features: np.ndarray, labels: Labels | None) -> dict[str, float]:
    """With fewer repeats where each is slow, which is where their scores agree anyway."""
    if labels is None:
        raise ValueError("Classification needs labels.")
    is_small = len(features) * len(labels.classes) < _MOST_LABELS_TO_REPEAT
    return classification(features, labels, repeats=10 if is_small else 2)
