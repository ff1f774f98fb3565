"""Paired tests between two classifiers that scored the same samples."""

import numpy as np
from scipy import special

from eigenvote.classifiers.interface import NO_CALL, Prediction
from eigenvote.evaluation.metrics import auc_with_influence, judged_classes


def mcnemar(first_right: np.ndarray, second_right: np.ndarray) -> float:
    """The exact two-sided p-value that neither is right more often where they disagree."""
    only_first, only_second = (first_right & ~second_right).sum(), (second_right & ~first_right).sum()
    return min(1.0, 2 * special.bdtr(min(only_first, only_second), only_first + only_second, 0.5))


def delong(first: tuple[float, np.ndarray], second: tuple[float, np.ndarray]) -> float:
    """The two-sided p-value that two AUCs, each with its samples' influences, are equal."""
    difference = abs(first[0] - second[0])
    error = np.linalg.norm(first[1] - second[1])
    if np.isnan(difference) or error == 0:
        return 1.0 if difference == 0 else np.nan
    return 2 * special.ndtr(-difference / error)


def compare_all(truth: np.ndarray, predictions: dict[str, Prediction]) -> list[dict[str, object]]:
    """A row for each ordered pair of classifiers; differences are the first's figure minus the other's."""
    areas = {
        name: auc_with_influence(truth, prediction.probabilities, judged_classes(truth, prediction))
        for name, prediction in predictions.items()
    }
    return [
        {
            "classifier": name,
            "other": other,
            **_compare_calls(truth, predictions[name].calls, predictions[other].calls),
            "auc_difference": areas[name][0] - areas[other][0],
            "delong_pvalue": delong(areas[name], areas[other]),
        }
        for name in predictions
        for other in predictions
        if name != other
    ]


def _compare_calls(truth: np.ndarray, first: np.ndarray, second: np.ndarray) -> dict[str, float]:
    """On the samples that both call."""
    both = (first != NO_CALL) & (second != NO_CALL)
    one, other = (first == truth)[both], (second == truth)[both]
    difference = (one.sum() - other.sum()) / (both.sum() or np.nan)
    return {"accuracy_difference": difference, "mcnemar_pvalue": mcnemar(one, other)}
