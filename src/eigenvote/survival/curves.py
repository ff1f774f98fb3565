"""Kaplan-Meier curves and the log-rank test, by statsmodels."""

import numpy as np
import pandas as pd
lazy from scipy import special
lazy from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from eigenvote.survival.follow_up import FollowUp


def kaplan_meier(follow_up: FollowUp) -> pd.DataFrame:
    """The share still free of the event, at the start and at each time that a patient leaves.

    Returns
    -------
    DataFrame
        `time`, `survival` from then on, the number `at_risk` until then, and the number `censored` then.

    Examples
    --------
    >>> kaplan_meier(FollowUp.of(pd.DataFrame({"time": [1, 2, 3], "event": [0, 1, 0]})))["survival"].tolist()
    [1.0, 1.0, 0.5, 0.5]
    """
    times, places, leaving = np.unique(follow_up.time, return_inverse=True, return_counts=True)
    curve = SurvfuncRight(follow_up.time, follow_up.event)
    return pd.DataFrame(
        {
            "time": np.append(0, times),
            "survival": np.append(1, curve.surv_prob)[
                np.append(0, np.searchsorted(curve.surv_times, times, "right"))
            ],
            "at_risk": np.append(leaving.sum(), leaving[::-1].cumsum()[::-1]),
            "censored": np.append(0, np.bincount(places, ~follow_up.event)).astype(int),
        }
    )


def logrank_pvalue(groups: np.ndarray, follow_up: FollowUp) -> float:
    """The p-value that the groups fare alike; NaN unless two of them were at risk at some event.

    Examples
    --------
    >>> follow_up = FollowUp.of(pd.DataFrame({"time": range(1, 9), "event": 1}))
    >>> round(logrank_pvalue(np.repeat(["high", "low"], 4), follow_up), 3)
    0.007
    """
    if len(np.unique(groups)) < 2 or not follow_up.event.any():
        return np.nan
    try:
        statistic, _ = survdiff(follow_up.time, follow_up.event, groups, strata=follow_up.strata)
    except np.linalg.LinAlgError:
        return np.nan
    # statsmodels' own p-value rounds to 0 below 1e-16.
    return float(special.chdtrc(len(np.unique(groups)) - 1, statistic))
