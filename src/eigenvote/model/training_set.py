"""The training cohorts, ready for the folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.copies import group_specimens
from eigenvote.settings.study import Study


@dataclass(frozen=True)
class TrainingSet:
    cohorts: tuple[Cohort, ...]
    """Near-copies count as one patient in these."""
    copies: tuple[tuple[str, ...], ...]
    declared_patients: dict[str, pd.Series | None]

    @property
    def genes(self) -> pd.Series:
        """By training probe."""
        return pd.concat([cohort.genes for cohort in self.cohorts])


def gather_training(cohorts: Sequence[Cohort], study: Study) -> TrainingSet:
    (cohort,) = cohorts
    specimens = group_specimens(cohort, limit=study.limits["max_correlation"])
    return TrainingSet(
        (replace(cohort, patients=specimens.patients),), specimens.copies, {cohort.name: cohort.patients}
    )
