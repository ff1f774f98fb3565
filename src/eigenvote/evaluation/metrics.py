"""Accuracy, precision, recall and AUC, each with a 95% confidence interval."""

import numpy as np

from eigenvote.classifiers.interface import NO_CALL, Prediction
from eigenvote.confidence import Z95

METRICS = ("accuracy", "balanced_accuracy", "precision", "recall", "auc")

Interval = tuple[float, float, float]  # estimate, low, high
UNDEFINED: Interval = (np.nan, np.nan, np.nan)


def confusion(truth: np.ndarray, prediction: Prediction) -> np.ndarray:
    """Counts of true classes (rows) by called classes (columns). A sample without a call is left out."""
    counts = np.zeros((prediction.probabilities.shape[1],) * 2, dtype=int)
    called = prediction.calls != NO_CALL
    np.add.at(counts, (truth[called], prediction.calls[called]), 1)
    return counts


def judged_classes(truth: np.ndarray, prediction: Prediction) -> list[int]:
    """The positive class of two; of more, those that the cohort has."""
    return [1] if prediction.probabilities.shape[1] == 2 else np.unique(truth).tolist()


def measure(truth: np.ndarray, prediction: Prediction) -> dict[str, float]:
    """Each metric with `_low` and `_high`, the Brier score, and the accuracy of calling the commonest class.

    Precision, recall and AUC are averages over the judged classes. A class never called has precision 0.
    The AUC is of all `n` samples, and the rest of those that are not `withheld`.
    """
    counts, called = confusion(truth, prediction), prediction.calls != NO_CALL
    total = counts.sum() or np.nan
    by_class = class_intervals(truth, prediction)
    present = np.flatnonzero(counts.sum(axis=1))
    judged = judged_classes(truth, prediction)
    intervals = {
        "accuracy": wilson(np.trace(counts) / total, total),
        "balanced_accuracy": _average([by_class[code]["recall"] for code in present]),
        "precision": _average([by_class[code]["precision"] for code in judged]),
        "recall": _average([by_class[code]["recall"] for code in judged]),
        "auc": _auc_interval(truth, prediction.probabilities, judged),
    }
    errors = prediction.probabilities - np.eye(len(counts))[truth]
    return {
        "n": len(truth),
        "withheld": int((~called).sum()),
        **flatten(intervals),
        "brier": (errors[called] ** 2).sum() / total / 2,
        "majority_rate": counts.sum(axis=1).max() / total,
    }


def class_intervals(truth: np.ndarray, prediction: Prediction) -> list[dict[str, Interval]]:
    """Precision, recall and AUC of each class against the rest."""
    counts = confusion(truth, prediction)
    return [
        {
            "precision": _precision(right, called, held),
            "recall": wilson(right / held, held) if held else UNDEFINED,
            "auc": _auc_interval(truth, prediction.probabilities, [code]),
        }
        for code, (right, called, held) in enumerate(
            zip(np.diag(counts), counts.sum(axis=0), counts.sum(axis=1), strict=True)
        )
    ]


def flatten(intervals: dict[str, Interval]) -> dict[str, float]:
    """The estimates first, then their bounds."""
    row = {name: interval[0] for name, interval in intervals.items()}
    for name, (_, low, high) in intervals.items():
        row |= {f"{name}_low": low, f"{name}_high": high}
    return row


def auc_with_influence(
    truth: np.ndarray, probabilities: np.ndarray, judged: list[int]
) -> tuple[float, np.ndarray]:
    """The mean AUC of these classes against the rest, and each sample's influence on it.

    The squared influences sum to DeLong's variance, and those of two classifiers subtract.
    """
    areas = []
    influence = np.zeros(len(truth))
    for code in judged:
        inside = truth == code
        members, others = inside.sum(), (~inside).sum()
        if not (members and others):
            return np.nan, influence
        scores = probabilities[:, code]
        others_below = np.where(inside, _below(scores, scores[~inside]), _below(scores, scores[inside]))
        others_below[np.isnan(scores)] = np.nan
        placements = np.where(inside, others_below / others, 1 - others_below / members)
        areas.append(placements[inside].mean())
        sizes = np.where(inside, members, others)
        influence += (placements - areas[-1]) / np.sqrt(sizes * np.maximum(sizes - 1, 1))
    return (float(np.mean(areas)), influence / len(areas)) if areas else (np.nan, influence)


def _below(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the others lie below each score; a tie counts as half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")) / 2


def _precision(right: int, called: int, held: int) -> Interval:
    if called:
        return wilson(right / called, called)
    return (0.0, 0.0, 1.0) if held else UNDEFINED


def _auc_interval(truth: np.ndarray, probabilities: np.ndarray, judged: list[int]) -> Interval:
    """Wilson's interval at the sample size that has DeLong's variance, so that it stays within 0 and 1."""
    area, influence = auc_with_influence(truth, probabilities, judged)
    if np.isnan(area):
        return UNDEFINED
    variance = (influence**2).sum()
    smallest_class = int(np.unique(truth, return_counts=True)[1].min())
    return wilson(area, area * (1 - area) / variance if variance > 1e-20 else smallest_class)


def wilson(share: float, size: float) -> Interval:
    pull = Z95**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return share, max(centre - reach, 0), min(centre + reach, 1)


def _average(intervals: list[Interval]) -> Interval:
    """The mean of independent estimates; their distances to each bound add in squares (Newcombe 1998)."""
    if not intervals:
        return UNDEFINED
    estimates, lows, highs = np.array(intervals).T
    below, above = (float(np.linalg.norm(bound - estimates)) / len(estimates) for bound in (lows, highs))
    return estimates.mean(), estimates.mean() - below, estimates.mean() + above
