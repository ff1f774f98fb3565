"""The samples that a split learns from and holds out: the whole training cohort, or an outer fold."""

from dataclasses import replace
from typing import Any

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.folds import assign_folds
from eigenvote.cohorts.labels import class_code
from eigenvote.genes.choice import Training, choose_genes
from eigenvote.genes.nuisance import fit_nuisance
from eigenvote.io.words import Word


def labelled(cohort: Cohort) -> Cohort:
    return cohort.subset(cohort.labels.dropna().index) if cohort.labels.hasnans else cohort


def class_order(cohort: Cohort, positive: Word | None) -> tuple[str, ...]:
    """The classes in alphabetical order, except that of two the positive one comes last."""
    names = sorted(cohort.labels.dropna().unique())
    if len(names) == 2 and positive is not None and class_code(positive, names, setting="positive") == 0:
        names.reverse()
    return tuple(names)


def split_cohort(cohort: Cohort, fold: int, *, folds: int, seed: int) -> tuple[Cohort, Cohort]:
    """The labelled samples outside and inside a fold, which is counted from 1."""
    cohort = labelled(cohort)
    patients = None if cohort.patients is None else cohort.patients.to_numpy()
    inside = assign_folds(cohort.labels.to_numpy(), patients, count=folds, seed=seed) == fold - 1
    return cohort.subset(cohort.labels.index[~inside]), cohort.subset(cohort.labels.index[inside])


def prepare_training(
    cohort: Cohort, class_names: tuple[str, ...], *, genes: dict[str, Any], remove: dict[str, list[str]]
) -> Training:
    """Remove what a study's `remove` names from the labelled samples, then choose genes as `genes` says."""
    cohort = labelled(cohort)
    nuisance = fit_nuisance(cohort, **remove) if any(remove.values()) else None
    cleaned = cohort if nuisance is None else nuisance.remove(cohort)
    return replace(
        choose_genes(cleaned, class_names, keep=genes["keep"], most=genes["max"]), nuisance=nuisance
    )
