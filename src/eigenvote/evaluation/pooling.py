"""Pool one measure over cohorts with random effects (DerSimonian and Laird 1986)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from eigenvote.evaluation.metrics import Z95
from eigenvote.genes.effects import random_effects_weights
from eigenvote.settings.schema import LEFT_OUT, is_left_out

# Each measure is pooled on a scale on which its interval is about even.
SCALES = {
    "auc": (lambda shares: special.logit(np.clip(shares, 1e-3, 1 - 1e-3)), special.expit),
    "correlation": (lambda values: np.arctanh(np.clip(values, -0.999, 0.999)), np.tanh),
}
SCALES["concordance"] = SCALES["auc"]
NARROWEST = 0.05  # standard error on that scale, for an interval that clipping has closed


@dataclass(frozen=True)
class Pooled:
    estimate: float
    low: float
    high: float
    heterogeneity: float
    """I squared: the share of the cohorts' spread that chance does not explain."""
    pvalue: float
    """Of Cochran's test that the cohorts agree."""
    cohorts: pd.DataFrame
    """By cohort: its `weight`, and the z-score of its `departure` from the others' pooled value."""


def pool(metrics: pd.DataFrame, measure: str) -> Pooled:
    """From two or more rows, indexed by cohort, that have the measure with `_low` and `_high`."""
    forward, back = SCALES.get(measure, (np.asarray, np.asarray))
    values, lows, highs = (forward(metrics[measure + end].to_numpy(float)) for end in ("", "_low", "_high"))
    variances = np.maximum((highs - lows) / (2 * Z95), NARROWEST * (measure in SCALES)) ** 2
    mean, variance, between = _random_effects(values, variances)
    departures = []
    for own in np.eye(len(values), dtype=bool):
        centre, doubt, spread = _random_effects(values[~own], variances[~own])
        departures.append(((values[own] - centre) / np.sqrt(variances[own] + doubt + spread)).item())
    cochran = ((values - np.average(values, weights=1 / variances)) ** 2 / variances).sum()
    freedom = len(values) - 1
    low, high = back(mean + Z95 * np.sqrt(variance) * np.array([-1, 1]))
    return Pooled(
        float(back(mean)),
        low,
        high,
        1 - freedom / max(cochran, freedom),
        special.chdtrc(freedom, cochran),
        pd.DataFrame({"weight": variance / (variances + between), "departure": departures}, metrics.index),
    )


def forest_table(rows: pd.DataFrame, measure: str, pooled: Pooled) -> pd.DataFrame:
    """A row for each cohort, and last the pooled estimate."""
    table = rows[["n", measure, f"{measure}_low", f"{measure}_high"]].join(pooled.cohorts)
    table.loc["all, pooled"] = [rows["n"].sum(), pooled.estimate, pooled.low, pooled.high, 1, np.nan]
    return table.astype({"n": int}).rename_axis("cohort").reset_index()


def left_out_rows(metrics: pd.DataFrame, classifier: str, measure: str) -> pd.DataFrame:
    """The rows of metrics.tsv that can be pooled, by the name of the cohort that was left out."""
    rows = metrics[metrics["cohort"].map(is_left_out) & (metrics["classifier"] == classifier)]
    return rows.set_index(rows["cohort"].str.removeprefix(LEFT_OUT)).dropna(subset=f"{measure}_low")


def _random_effects(values: np.ndarray, variances: np.ndarray) -> tuple[float, float, float]:
    """The pooled mean, its variance, and the variance between cohorts."""
    weights = random_effects_weights(values, 1 / variances)
    return np.average(values, weights=weights), 1 / weights.sum(), 1 / weights[0] - variances[0]
