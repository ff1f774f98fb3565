"""How well risks or numbers were estimated, and paired tests between two classifiers' estimates.

`truth` holds the outcome's measures and each sample's `cohort`. Samples are compared only within a cohort.
"""

from collections.abc import Callable
from itertools import permutations

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.evaluation.metrics import UNDEFINED, Z95, Interval, flatten, wilson
from eigenvote.evaluation.paired import delong
from eigenvote.survival.concordance import concordance_with_influence
from eigenvote.survival.curves import logrank_pvalue
from eigenvote.survival.follow_up import FollowUp
from eigenvote.survival.screening import hazard_ratios

type Statistic = Callable[[pd.DataFrame, Estimates], tuple[float, np.ndarray]]
"""A figure, and each sample's influence on it."""


def concordance(truth: pd.DataFrame, estimates: Estimates) -> tuple[float, np.ndarray]:
    return concordance_with_influence(estimates.values, FollowUp.of(truth))


def correlation(truth: pd.DataFrame, estimates: Estimates) -> tuple[float, np.ndarray]:
    both = truth[["value"]].assign(predicted=estimates.values)
    by_cohort = both.groupby(truth["cohort"].to_numpy())
    if not (by_cohort.nunique() > 1).any().all():
        return np.nan, np.zeros(len(both))
    centred = (both - by_cohort.transform("mean")).to_numpy()
    x, y = (centred / np.linalg.norm(centred, axis=0)).T
    return x @ y, x * y - (x @ y) * (x**2 + y**2) / 2


def rmse(truth: pd.DataFrame, estimates: Estimates) -> tuple[float, np.ndarray]:
    squares = (truth["value"].to_numpy() - estimates.values) ** 2
    if not len(squares):
        return np.nan, squares
    root = np.sqrt(squares.mean())
    return root, (squares - root**2) / (2 * max(root, 1e-300) * len(squares))


def measure_risks(truth: pd.DataFrame, estimates: Estimates) -> dict[str, float]:
    """Concordance, the hazard ratio per deviation of risk, and the log-rank test of the risk groups."""
    follow_up = FollowUp.of(truth)
    share, influence = concordance(truth, estimates)
    events, variance = int(follow_up.event.sum()), influence @ influence
    ratio = hazard_ratios(estimates.table[["risk"]], follow_up).iloc[0]
    # Wilson's interval, at the size that has this variance, stays within 0 and 1.
    size = share * (1 - share) / variance if variance > 1e-20 else events
    intervals = {
        "concordance": UNDEFINED if np.isnan(share) else wilson(share, size),
        "hazard_ratio": tuple(ratio[["hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"]]),
    }
    return {
        "events": events,
        **flatten(intervals),
        "logrank_pvalue": logrank_pvalue(estimates.table["risk_group"].to_numpy(), follow_up),
        "proportional_pvalue": ratio["proportional_pvalue"],
    }


def measure_numbers(truth: pd.DataFrame, estimates: Estimates) -> dict[str, float]:
    """Correlation and RMSE. `deviation` is the RMSE of always giving the samples' own mean."""
    values = truth["value"].reset_index(drop=True)
    error, influence = rmse(truth, estimates)
    reach = np.exp(Z95 * np.linalg.norm(influence) / max(error, 1e-300))
    intervals = {
        "correlation": _fisher(correlation(truth, estimates)[0], len(values) - truth["cohort"].nunique() - 2),
        "rmse": (error, error / reach, error * reach),
    }
    return {
        **flatten(intervals),
        "deviation": values.std(ddof=0),
        "bias": (estimates.table["predicted"] - values).mean(),
        "within_interval": values.between(
            *estimates.table[["predicted_low", "predicted_high"]].T.values
        ).mean(),
    }


def compare_estimates(
    truth: pd.DataFrame, estimates: dict[str, Estimates], statistics: tuple[Statistic, ...]
) -> list[dict[str, object]]:
    """A row for each ordered pair of classifiers; differences are the first's figure minus the other's."""
    rows: dict[tuple[str, str], dict[str, object]] = {
        pair: {"classifier": pair[0], "other": pair[1]} for pair in permutations(estimates, 2)
    }
    for statistic in statistics:
        found = {name: statistic(truth, each) for name, each in estimates.items()}
        for (name, other), row in rows.items():
            row[f"{statistic.__name__}_difference"] = found[name][0] - found[other][0]
            row[f"{statistic.__name__}_pvalue"] = delong(found[name], found[other])
    return list(rows.values())


def _fisher(value: float, freedom: int) -> Interval:
    if freedom < 1:
        return value, np.nan, np.nan
    centre, reach = np.arctanh(np.clip(value, -1 + 1e-12, 1 - 1e-12)), Z95 / np.sqrt(freedom)
    return value, np.tanh(centre - reach), np.tanh(centre + reach)
