"""ROC, precision-recall and calibration curves of one class against the rest.

Each takes whether each sample is of the class, and its probability of being so, and returns x and y.
scikit-learn has all three, but importing it takes as long as the whole report; the tests compare with it.
"""

import numpy as np
import pandas as pd

Curve = tuple[np.ndarray, np.ndarray]

MOST_BINS = 10
SAMPLES_A_BIN = 15


def roc_curve(inside: np.ndarray, probabilities: np.ndarray) -> Curve:
    """False and true positive rates, at the curve's corners only."""
    hits, misses = (np.append(0, counts) for counts in _counts_by_threshold(inside, probabilities))
    rises, runs = np.diff(hits), np.diff(misses)
    corners = np.r_[True, rises[1:] * runs[:-1] != rises[:-1] * runs[1:], True]
    return misses[corners] / misses[-1], hits[corners] / hits[-1]


def precision_recall_curve(inside: np.ndarray, probabilities: np.ndarray) -> Curve:
    """Recall, and the precision that holds up to it from the point before."""
    hits, misses = _counts_by_threshold(inside, probabilities)
    gains = np.diff(hits, prepend=0) > 0
    recall, precision = hits[gains] / hits[-1], (hits / (hits + misses))[gains]
    changes = np.append(np.diff(precision) != 0, True)
    return np.append(0, recall[changes]), np.append(precision[0], precision[changes])


def calibration_curve(inside: np.ndarray, probabilities: np.ndarray) -> Curve:
    """Mean probability and the class's share, in bins of about equal size. Ties share a bin."""
    count = np.clip(len(inside) // SAMPLES_A_BIN, 2, MOST_BINS)
    edges = np.quantile(probabilities, np.arange(1, count) / count)
    bins = np.unique(np.searchsorted(edges, probabilities), return_inverse=True)[1]
    sizes = np.bincount(bins)
    return np.bincount(bins, probabilities) / sizes, np.bincount(bins, inside) / sizes


CURVES = {"roc": roc_curve, "precision_recall": precision_recall_curve, "calibration": calibration_curve}


def class_names(predictions: pd.DataFrame) -> list[str]:
    """The classes of predictions.tsv in the model's order: of two, the positive one is last."""
    return [name.removeprefix("probability_") for name in predictions if name.startswith("probability_")]


def curve_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Every curve's points, from one cohort's rows of predictions.tsv that have a label and a call.

    Two classes give a line for each classifier, and more a line for each class of the first classifier.
    The columns are cohort, curve, then `classifier` or `class`, x and y.
    """
    classes, parts = class_names(predictions), []
    judged = predictions[predictions["truth"].isin(classes)].dropna(subset=f"probability_{classes[0]}")
    own = dict(iter(judged.groupby("classifier", sort=False)))
    by, lines = "classifier", [(name, rows, classes[1]) for name, rows in own.items()]
    if len(classes) > 2:
        by, lines = "class", [(name, rows, name) for rows in list(own.values())[:1] for name in classes]
    for label, rows, name in lines:
        cohort = rows["cohort"].iloc[0]
        inside, probabilities = (rows["truth"] == name).to_numpy(), rows[f"probability_{name}"].to_numpy()
        if inside.any() and not inside.all():
            for kind, curve in CURVES.items():
                points = zip(*curve(inside, probabilities), strict=True)
                parts += [(cohort, kind, label, x, y) for x, y in points]
    return pd.DataFrame(parts, columns=["cohort", "curve", by, "x", "y"])


def _counts_by_threshold(inside: np.ndarray, probabilities: np.ndarray) -> Curve:
    """The class's samples, and the others, at or above each probability from the highest down."""
    steps = np.unique(-probabilities, return_inverse=True)[1]
    return np.bincount(steps, inside).cumsum(), np.bincount(steps, ~inside).cumsum()
