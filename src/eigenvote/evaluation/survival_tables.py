"""What became of each risk group, from rows of predictions.tsv."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eigenvote.classifiers.hazard import survival_column
from eigenvote.survival.curves import kaplan_meier
from eigenvote.survival.follow_up import FollowUp

GROUPS = ["cohort", "risk_group"]


def survival_curves(rows: pd.DataFrame) -> pd.DataFrame:
    """The Kaplan-Meier curve of each cohort's risk groups."""
    curves = {key: kaplan_meier(FollowUp.of(part)) for key, part in rows.groupby(GROUPS, sort=False)}
    return pd.concat(curves, names=GROUPS).reset_index(GROUPS).reset_index(drop=True)


def survival_calibration(rows: pd.DataFrame, times: Sequence[float]) -> pd.DataFrame:
    """By cohort, risk group and time: the mean predicted survival, and that observed."""
    lines = []
    for (cohort, group), part in rows.groupby(GROUPS):
        curve = kaplan_meier(FollowUp.of(part))
        for time in times:
            observed = curve["survival"][curve["time"] <= time].iloc[-1]
            is_known = time <= curve["time"].max() or observed == 0
            predicted = part[survival_column(time)].mean()
            lines.append((cohort, group, len(part), time, predicted, observed if is_known else np.nan))
    return pd.DataFrame(lines, columns=[*GROUPS, "n", "time", "predicted_survival", "observed_survival"])
