"""The Effect node of survival: a Cox model."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import PRIOR_PRECISION, Estimates, WeightedSum
from eigenvote.records import saved_as
from eigenvote.survival.follow_up import FollowUp
lazy from eigenvote.survival.cox import fit_cox

RISK_GROUPS = ("low", "high")


def survival_column(time: float) -> str:
    return f"survival_{time:g}"


@saved_as("hazard")
@dataclass(frozen=True)
class Hazard:
    """A patient is free of the event at a time with probability exp(-baseline x exp(risk)).

    Attributes
    ----------
    weighted_sum : WeightedSum
        Gives `risk`, the log hazard ratio against the average training patient.
    cut : float
        The median risk in training, above which the risk group is ``high``.
    times, baseline : ndarray of shape (times,)
        The cumulative hazard at these times only, as the whole curve would hold each patient's time.
    """

    weighted_sum: WeightedSum
    cut: float
    times: np.ndarray
    baseline: np.ndarray

    unit = 0.5

    def predict(self, columns: np.ndarray) -> Estimates:
        risk = self.weighted_sum(columns)
        table = {"risk": risk, "risk_group": np.array(RISK_GROUPS)[(risk > self.cut).astype(int)]}
        survival = np.exp(-self.baseline[:, None] * np.exp(risk.clip(max=50)))
        return Estimates(
            pd.DataFrame(table | dict(zip(map(survival_column, self.times), survival, strict=True)))
        )


def fit_hazard(columns: np.ndarray, follow_up: FollowUp, times: np.ndarray, *, rising: bool) -> Hazard:
    """Fit the slopes within the strata, and one baseline to them all."""
    regress = partial(fit_cox, follow_up=follow_up, ridge=PRIOR_PRECISION)
    weighted_sum = WeightedSum.fit(columns, regress, rising=rising)
    risk = weighted_sum(columns)
    # Halfway between two patients, the cut is neither one's risk.
    cut = np.sort(risk)[len(risk) // 2 - 1 :][:2].mean()
    return Hazard(weighted_sum, float(cut), times, follow_up.cumulative_hazard(risk, times))
