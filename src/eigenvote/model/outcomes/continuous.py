"""A number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.line import Line, fit_line
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.measures import VALUE_GROUPS
from eigenvote.model.outcomes.regressed import Regressed, too_few_for_folds
from eigenvote.records import saved_as
from eigenvote.settings.study import Study
lazy from eigenvote.genes.moderated import moderated_slopes

FEWEST_DIFFERENT = 3  # so that the values still vary when a fold is held out of a fold


@saved_as("continuous")
@dataclass(frozen=True)
class Continuous(Regressed):
    name = "continuous"
    score = "estimate"
    groups = VALUE_GROUPS
    most_explained = 0.97

    @classmethod
    def of(cls, cohorts: Sequence[Cohort], study: Study) -> Self:
        return cls()

    @classmethod
    def problems(cls, cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
        yield from too_few_for_folds(cohorts, study)
        for cohort in cohorts:
            counts = cohort.observed["value"].value_counts()
            if counts.iloc[1:].sum() < FEWEST_DIFFERENT:
                yield (
                    f"The label of {cohort.name} is {counts.index[0]:g} in {counts.iloc[0]} of "
                    f"{counts.sum()} samples, and must differ in {FEWEST_DIFFERENT}. Check `label`."
                )

    def describe(self) -> str:
        return "a number"

    def test_probes(self, cohort: Cohort) -> pd.DataFrame:
        return moderated_slopes(cohort.values, self.target(cohort.observed))

    def target(self, measures: pd.DataFrame) -> np.ndarray:
        return (measures["value"] - measures.groupby("cohort")["value"].transform("mean")).to_numpy()

    def fit_effect(self, columns: np.ndarray, measures: pd.DataFrame, *, rising: bool = False) -> Line:
        return fit_line(columns, measures["value"].to_numpy(), measures["cohort"].to_numpy(), rising=rising)
