"""A Cox model for each of many columns on its own, all at once."""

import numpy as np
import pandas as pd
lazy from scipy import special

from eigenvote.confidence import Z95
from eigenvote.survival.follow_up import FollowUp

BLOCK = 256  # columns a step, so that the scratch arrays stay in cache
MOST_STEPS = 25
LARGEST = 5  # log hazard ratio per deviation; a column that orders the events perfectly has no finite one


def score_test(values: pd.DataFrame, follow_up: FollowUp) -> pd.DataFrame:
    """Cox's score test of each column, which is the log-rank test for a number.

    Parameters
    ----------
    values : DataFrame of shape (samples, features)
        NaN where missing; such a sample is left out of that feature's test.
    follow_up : FollowUp

    Returns
    -------
    DataFrame of shape (features, 2)
        `statistic`, a z that is positive where high values come with early events, and `pvalue`. Both are
        NaN for a constant feature.

    Examples
    --------
    >>> table = pd.DataFrame({"time": [1, 2, 3, 4], "event": [1, 1, 1, 0], "MKI67": [9.0, 8, 5, 6]})
    >>> score_test(table[["MKI67"]], FollowUp.of(table))["statistic"].round(2).tolist()
    [1.53]
    """
    matrix, statistics = values.to_numpy(float), []
    for start in range(0, matrix.shape[1], BLOCK):
        scores, information = _terms(*_standardised(matrix[:, start : start + BLOCK]), follow_up)
        statistics.append(scores.sum(axis=0) / np.sqrt(_total(information)))
    statistic = np.concatenate(statistics)
    return pd.DataFrame({"statistic": statistic, "pvalue": _two_sided(statistic)}, values.columns)


def hazard_ratios(values: pd.DataFrame, follow_up: FollowUp) -> pd.DataFrame:
    """Each column's hazard ratio per standard deviation, and whether it holds throughout the follow-up.

    Parameters
    ----------
    values, follow_up
        As for `score_test`.

    Returns
    -------
    DataFrame of shape (features, 5)
        `hazard_ratio`, its 95% bounds `hazard_ratio_low` and `hazard_ratio_high`, and Wald's `pvalue`.
        `proportional_pvalue` is small where the ratio drifts with the rank of time (Grambsch and Therneau
        1994), as in R's ``cox.zph(fit, "rank")``.

    Examples
    --------
    >>> table = pd.DataFrame({"time": [1, 2, 3, 4], "event": [1, 1, 1, 0], "ME1": [9.0, 5, 8, 6]})
    >>> hazard_ratios(table[["ME1"]], FollowUp.of(table))["hazard_ratio"].round(1).tolist()
    [1.9]
    """
    z_scores, present = _standardised(values.to_numpy(float))
    slopes = np.zeros(values.shape[1])
    for _ in range(MOST_STEPS):
        scores, information = _terms(z_scores, present * np.exp(slopes * z_scores), follow_up)
        steps = np.nan_to_num(scores.sum(axis=0) / _total(information)).clip(-0.5, 0.5)
        slopes, before = (slopes + steps).clip(-LARGEST, LARGEST), slopes
        if np.allclose(slopes, before, rtol=0, atol=1e-9):
            break
    errors = 1 / np.sqrt(_total(information))
    ranks = pd.Series(follow_up.time).rank(pct=True).to_numpy()[follow_up.events, None]
    ranks = ranks - (ranks * information).sum(axis=0) * errors**2
    drifts = (ranks * scores).sum(axis=0) / np.sqrt(_total(ranks**2 * information))
    with np.errstate(over="ignore"):
        table = {
            "hazard_ratio": np.where(np.isnan(errors), np.nan, np.exp(slopes)),
            "hazard_ratio_low": np.exp(slopes - Z95 * errors),
            "hazard_ratio_high": np.exp(slopes + Z95 * errors),
            "pvalue": _two_sided(slopes / errors),
            "proportional_pvalue": _two_sided(drifts),
        }
    return pd.DataFrame(table, values.columns)


def _standardised(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Z-scores with 0 for what is missing, and what is present: one column for all, if everything is."""
    present = ~np.isnan(matrix)
    counts = np.maximum(present.sum(axis=0), 2)
    # Measuring from a value of its own makes a constant column exactly zero.
    shifted = np.where(present, matrix - np.fmax.reduce(matrix, axis=0, initial=-np.inf), 0)
    centred = (shifted - shifted.sum(axis=0) / counts) * present
    deviations = np.sqrt((centred**2).sum(axis=0) / (counts - 1)).clip(1e-300)
    return centred / deviations, (present[:, :1] if present.all() else present).astype(float)


def _terms(z_scores: np.ndarray, weights: np.ndarray, follow_up: FollowUp) -> tuple[np.ndarray, np.ndarray]:
    """Events x columns: each event's part of the score (Schoenfeld's residual) and of its variance."""
    weighted, counted = z_scores * weights, weights[follow_up.events] > 0
    totals = follow_up.risk_sums(weights).clip(1e-300)
    means = follow_up.risk_sums(weighted) / totals * counted
    squares = follow_up.risk_sums(weighted * z_scores) / totals * counted
    return z_scores[follow_up.events] - means, squares - means**2


def _total(information: np.ndarray) -> np.ndarray:
    total = information.sum(axis=0)
    return np.where(total > 1e-10, total, np.nan)


def _two_sided(statistic: np.ndarray) -> np.ndarray:
    return 2 * special.ndtr(-np.abs(statistic))
