"""The folds within a training set, each with the values that it would have without its held-out samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.folds import assign_folds
from eigenvote.genes.choice import Training, TrainingPlatform, best_probes
from eigenvote.genes.collapse import collapse_to_genes
from eigenvote.genes.nuisance import fit_nuisance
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
    if not all(_shows_every_class(training, folds != fold) for fold in np.unique(folds)):
        strata = training.cohorts * len(training.class_names) + training.classes
        folds = assign_folds(strata, training.patients, count=count, seed=study.seed)
    for fold in np.unique(folds):
        # A class of one patient cannot be held out.
        held_out = (folds == fold) & np.isin(training.classes, training.classes[folds != fold])
        if held_out.any():
            yield InnerFold(held_out, _values_without(training, held_out), len(training.kept))


def _shows_every_class(training: Training, rows: np.ndarray) -> bool:
    """Whether each class shares a cohort with another among these samples."""
    held = np.zeros((len(training.platforms), len(training.class_names)), bool)
    held[training.cohorts[rows], training.classes[rows]] = True
    return bool(held[held.sum(axis=1) > 1].any(axis=0).all())


def _values_without(training: Training, held_out: np.ndarray) -> pd.DataFrame:
    parts = []
    for number, (source, platform) in enumerate(zip(training.sources, training.platforms, strict=True)):
        rows = training.cohorts == number
        if source is not None and held_out[rows].any():
            parts.append((rows, _read_anew(source, platform, held_out[rows], training.outcome)))
    if not parts:
        return training.values
    if len(training.platforms) == 1:
        return parts[0][1].reindex(columns=training.values.columns)
    matrix = training.values.to_numpy(copy=True)
    for rows, values in parts:
        matrix[rows] = values.reindex(columns=training.values.columns)
    return pd.DataFrame(matrix, training.values.index, training.values.columns, copy=False)


def _read_anew(
    cohort: Cohort, platform: TrainingPlatform, held_out: np.ndarray, outcome: Outcome
) -> pd.DataFrame:
    """With `remove` and the choice of probes learned from the other samples, if there are any."""
    if held_out.all():
        return collapse_to_genes(cohort.values, cohort.genes, pd.Series("", platform.probes.index))
    learning = cohort.values.index[~held_out]
    if removed := platform.nuisance:
        fields = {"batches": list(removed.batches), "covariates": list(removed.covariates)}
        own = cohort.subset(learning)
        cohort = fit_nuisance(own, **fields, outcome=outcome.numbers(own)).remove(cohort)
    probes = best_probes(cohort.subset(learning), outcome)["probe"]
    # In the order of the training genes, which saves copying them again.
    probes = probes.reindex(platform.probes.index.intersection(probes.index, sort=False))
    return cohort.values[probes].set_axis(probes.index, axis=1)
