"""What each model of a study learns from and holds out: everything, an outer fold, or a whole cohort."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.folds import assign_folds
from eigenvote.cohorts.shared import classes_apart
from eigenvote.settings.schema import CROSS_VALIDATION, LEFT_OUT
from eigenvote.settings.study import Study

WHOLE = "all"


@dataclass(frozen=True)
class Split:
    name: str
    held_out: dict[str, pd.Index]
    """By training cohort: the samples not learned from."""
    scored_as: str = ""
    """The cohort that the held-out samples join in the tables."""
    repeat: int = 1

    @property
    def is_fold(self) -> bool:
        return self.scored_as == CROSS_VALIDATION

    def learning(self, cohorts: Sequence[Cohort]) -> list[Cohort]:
        parts = (
            cohort.subset(cohort.labels.index.difference(self.held_out[cohort.name], sort=False))
            if cohort.name in self.held_out
            else cohort
            for cohort in cohorts
        )
        return [part for part in parts if len(part.values)]

    def holding_out(self, cohorts: Sequence[Cohort]) -> list[Cohort]:
        return [
            cohort.subset(self.held_out[cohort.name]) for cohort in cohorts if cohort.name in self.held_out
        ]


def labelled(cohort: Cohort) -> Cohort:
    return cohort.subset(cohort.labels.dropna().index) if cohort.labels.hasnans else cohort


def study_splits(cohorts: Sequence[Cohort], study: Study) -> list[Split]:
    """The whole training set first, then the outer folds, then each of several cohorts left out."""
    splits = [Split(WHOLE, {})]
    if study.outcome == "none":  # nothing is predicted, so nothing can be validated
        return splits
    for repeat in range(1, study.validation.repeats + 1):
        splits += _outer_folds(cohorts, study.validation.folds, repeat, seed=study.seed + repeat - 1)
    return splits + [
        Split(LEFT_OUT + cohort.name, {cohort.name: cohort.labels.index}, LEFT_OUT + cohort.name)
        for cohort in cohorts
        if can_leave_out(cohort, cohorts)
    ]


def can_leave_out(cohort: Cohort, cohorts: Sequence[Cohort]) -> bool:
    """Whether the other cohorts can teach every class."""
    others = [each for each in cohorts if each is not cohort]
    classes = pd.concat([each.labels for each in cohorts]).dropna().unique().tolist()
    return bool(others) and not classes_apart(others, classes)


def _outer_folds(cohorts: Sequence[Cohort], count: int, repeat: int, *, seed: int) -> list[Split]:
    """Stratified by cohort and class, and never parting a patient's samples."""
    if not count:
        return []
    labels = pd.concat({cohort.name: cohort.labels for cohort in cohorts}).dropna()
    strata = labels.groupby([labels.index.get_level_values(0), labels]).ngroup().to_numpy()
    folds = assign_folds(strata, patient_codes(cohorts), count=count, seed=seed)
    return [
        Split(
            f"fold{fold + 1}" + f"_repeat{repeat}" * (repeat > 1),
            {name: part.index.droplevel(0) for name, part in labels[folds == fold].groupby(level=0)},
            CROSS_VALIDATION,
            repeat,
        )
        for fold in np.unique(folds)
    ]


def patient_codes(cohorts: Sequence[Cohort]) -> np.ndarray | None:
    """A number for the patient of each labelled sample, unless every sample stands alone."""
    owners = [cohort.patients[cohort.labels.notna()] for cohort in cohorts if cohort.patients is not None]
    return np.unique(np.concatenate(owners), return_inverse=True)[1] if owners else None
