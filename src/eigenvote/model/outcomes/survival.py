"""Time to an event."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.hazard import Hazard, fit_hazard
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.measures import SURVIVAL_GROUPS
from eigenvote.errors import listing
from eigenvote.model.outcomes.regressed import Regressed, too_few_for_folds
from eigenvote.records import saved_as
from eigenvote.settings.study import Study
from eigenvote.survival.follow_up import FollowUp
from eigenvote.survival.screening import score_test

FEWEST_EVENTS_A_COHORT = 3


@saved_as("survival")
@dataclass(frozen=True)
class Survival(Regressed):
    times: tuple[float, ...]
    """At which survival is predicted."""

    name = "survival"
    score = "risk"
    groups = SURVIVAL_GROUPS
    most_explained = 1 / 3  # even at a known risk, when the event comes is mostly chance

    @classmethod
    def of(cls, cohorts: Sequence[Cohort], study: Study) -> Self:
        """Unless the study gives times, round ones by which a quarter, half and three quarters have left."""
        times = pd.concat([cohort.observed for cohort in cohorts]).query("time > 0")["time"]
        chosen = study.survival.times or map(_round_down, times.quantile([0.25, 0.5, 0.75]))
        return cls(tuple(sorted(set(map(float, chosen)))))

    @classmethod
    def problems(cls, cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
        yield from too_few_for_folds(cohorts, study)
        truth = pd.concat([cohort.observed.dropna() for cohort in cohorts])
        events = truth.groupby("cohort")["event"].sum().astype(int)
        if events.sum() < (fewest := study.limits["min_events"]):
            yield (
                f"The training cohort has too few events to learn from: {events.sum()}. Check `event`, add "
                f"patients, or lower `limits.min_events` ({fewest})."
            )
        elif len(few := events[events < FEWEST_EVENTS_A_COHORT]):
            yield (
                f"Each training cohort needs {FEWEST_EVENTS_A_COHORT} events. Check `event` in "
                f"{listing(f'{name} ({count})' for name, count in few.items())}, or make it a test cohort."
            )
        if len(alike := truth.groupby("cohort")["time"].nunique().loc[lambda counts: counts < 2]):
            yield f"Every patient of {listing(alike.index)} has the same `time`. Check that field."
        longest, most = truth.groupby("cohort")["time"].max(), study.limits["max_time_ratio"]
        if longest.max() > most * longest.min():
            yield (
                f"The longest follow-up is {longest.max():g} in {longest.idxmax()} but {longest.min():g} in "
                f"{longest.idxmin()}. Give their times in one unit or, if they are, raise "
                f"`limits.max_time_ratio` ({most:g})."
            )
        if late := [time for time in study.survival.times if time > truth["time"].max()]:
            yield (
                f"survival.times: nobody was followed until {listing(late)}. The longest follow-up is "
                f"{truth['time'].max():g}; give the times in the unit of `time`."
            )

    def describe(self) -> str:
        return f"risk, and survival at {listing(f'{time:g}' for time in self.times)}"

    def test_probes(self, cohort: Cohort) -> pd.DataFrame:
        return score_test(cohort.values, FollowUp.of(cohort.observed))

    def target(self, measures: pd.DataFrame) -> np.ndarray:
        return FollowUp.of(measures).martingale_residuals()

    def fit_effect(self, columns: np.ndarray, measures: pd.DataFrame, *, rising: bool = False) -> Hazard:
        return fit_hazard(columns, FollowUp.of(measures), np.array(self.times), rising=rising)


def _round_down(time: float) -> float:
    """To one significant digit."""
    step = 10 ** np.floor(np.log10(time))
    return float(f"{time // step * step:.1g}")
