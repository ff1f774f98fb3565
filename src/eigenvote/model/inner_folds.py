"""The folds within a training set, each with the values that it would have without its held-out samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.folds import assign_folds
from eigenvote.genes.choice import Training, TrainingPlatform
from eigenvote.genes.nuisance import fit_nuisance
from eigenvote.io.arrays import with_columns
from eigenvote.settings.study import Study

if TYPE_CHECKING:
    from eigenvote.model.outcomes.interface import Outcome

LONE_VOTER_FOLDS = 5


@dataclass(frozen=True)
class InnerFold:
    held_out: np.ndarray
    """By training sample."""
    values: pd.DataFrame
    """All training samples x genes. No held-out label has had a say in them."""
    candidates: int
    """The most genes that it may keep."""

    def measuring_only(self, genes: pd.Index) -> Self:
        return replace(self, values=self.values[genes], candidates=len(genes))


def inner_folds(training: Training, study: Study) -> Iterator[InnerFold]:
    """Whole cohorts where the others still show every class, and otherwise patients."""
    count = study.networks.voters if study.networks.voters > 1 else LONE_VOTER_FOLDS
    folds = training.cohorts % count
    if training.patients is not None:
        # A specimen that two cohorts share is held out with the first of them.
        folds = pd.Series(folds).groupby(training.patients).transform("first").to_numpy()
    if not all(_shows_every_class(training, folds != fold) for fold in np.unique(folds)):
        strata = training.cohorts * len(training.class_names) + training.classes
        folds = assign_folds(strata, training.patients, count=count, seed=study.seed)
    removes, values = any(platform.nuisance for platform in training.platforms), None
    for fold in np.unique(folds):
        # A class of one patient cannot be held out.
        held_out = (folds == fold) & np.isin(training.classes, training.classes[folds != fold])
        if held_out.any():
            if removes or values is None:
                values = _values_without(training, held_out)
            yield InnerFold(held_out, values, len(training.kept))


def _shows_every_class(training: Training, rows: np.ndarray) -> bool:
    """Whether each class shares a cohort with another among these samples."""
    held = np.zeros((len(training.platforms), len(training.class_names)), bool)
    held[training.cohorts[rows], training.classes[rows]] = True
    return bool(held[held.sum(axis=1) > 1].any(axis=0).all())


def _values_without(training: Training, held_out: np.ndarray) -> pd.DataFrame:
    if all(source is None for source in training.sources):
        return training.values
    parts = [
        values
        if source is None
        else _read_anew(source, platform, held_out[training.cohorts == number], training.outcome)
        for number, (values, source, platform) in enumerate(
            zip(training.by_cohort(training.values), training.sources, training.platforms, strict=True)
        )
    ]
    return pd.concat(with_columns(part, training.values.columns) for part in parts)


def _read_anew(
    cohort: Cohort, platform: TrainingPlatform, held_out: np.ndarray, outcome: Outcome
) -> pd.DataFrame:
    """With `remove` learned from the other samples, if there are any.

    No label had a say in the cohort's probes, so the folds need not each choose and normalise their own.
    """
    if (removed := platform.nuisance) and not held_out.all():
        fields = {"batches": list(removed.batches), "covariates": list(removed.covariates)}
        own = cohort.subset(cohort.values.index[~held_out])
        values = fit_nuisance(own, **fields, outcome=outcome.numbers(own)).remove(cohort).values
    else:
        values = cohort.values
    return values.set_axis(pd.Index(cohort.genes), axis=1)
