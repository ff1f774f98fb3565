"""Two or more classes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.calibration import Calibration, class_prior, fit_calibration
from eigenvote.classifiers.clinical import ClassEffect, fit_class_effect
from eigenvote.classifiers.interface import Classifier, Examples
from eigenvote.classifiers.registry import fit_comparator
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.fields import as_numbers
from eigenvote.cohorts.labels import class_code
from eigenvote.cohorts.shared import classes_apart
from eigenvote.errors import InputError, listing
from eigenvote.genes.choice import Training, probe_spreads
from eigenvote.genes.effects import GeneEffects, GeneTest, class_effects
from eigenvote.genes.pooling import ranked_across_cohorts
from eigenvote.model.outcomes.interface import Target
from eigenvote.model.protocols import PROTOCOLS, Protocol
from eigenvote.records import saved_as
from eigenvote.settings.study import Study
lazy from eigenvote.genes.moderated import moderated_test

MOST_CODES = 6  # a label of more different numbers is a measurement


@saved_as("classes")
@dataclass(frozen=True)
class Classes(Target):
    names: tuple[str, ...]
    """With two classes, the positive one is last."""

    name = "classes"
    has_classes = True

    @classmethod
    def of(cls, cohorts: Sequence[Cohort], study: Study) -> Self:
        """The classes in alphabetical order, except that of two the positive one comes last."""
        names = sorted({name for cohort in cohorts for name in cohort.labels.dropna().unique()})
        if len(names) > (most := study.limits["max_classes"]):
            raise InputError(
                f"The label has {len(names):,} classes ({listing(names, limit=4)}), and the limit is {most} "
                "(`limits.max_classes`). Check `label`, or merge them with `classes`."
            )
        if len(cohorts) > 1 and (apart := classes_apart(cohorts, names)):
            raise InputError(
                f"No training cohort holds {listing(apart)} beside {names[0]}, so a classifier would learn "
                "to tell the cohorts apart, and not the classes. Add a cohort that holds them together."
            )
        if (
            len(names) == 2
            and study.positive is not None
            and not class_code(study.positive, names, setting="positive")
        ):
            names.reverse()
        return cls(tuple(names))

    @classmethod
    def problems(cls, cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
        labels = pd.concat([cohort.labels.dropna() for cohort in cohorts])
        if labels.nunique() < 2:
            yield (
                f"The training cohort has only the class {labels.iloc[0]}, and needs two classes. Check "
                "`label` and `filter`."
            )
            return
        if study.positive is None and labels.nunique() == 2:
            yield f"Set `positive` to the class of interest: {' or '.join(sorted(labels.unique()))}."
        small = list(_small_classes(cohorts, study))
        numbers = as_numbers(labels.drop_duplicates())
        # A stray word, such as "unknown", does not make classes of them.
        if small and numbers.count() > max(MOST_CODES, len(numbers) / 2):
            raise InputError(
                f"The label holds {numbers.count():,} different numbers, from {numbers.min():g} to "
                f"{numbers.max():g}, and each would be a class. To predict the number, set "
                "`outcome: continuous`. For a time to an event, set `outcome: survival`."
            )
        cls.of(cohorts, study)
        yield from small

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.names

    def describe(self) -> str:
        return listing(self.names, limit=20)

    def protocol(self, study: Study) -> Protocol:
        return PROTOCOLS[study.protocol]

    def test_probes(self, cohort: Cohort) -> pd.DataFrame:
        if cohort.labels.nunique() == 1:  # such a cohort can only join others
            return probe_spreads(cohort.values)
        return moderated_test(cohort.values, pd.Index(self.names).get_indexer(cohort.labels))

    def rank_genes(self, training: Training, *, keep: float, most: int) -> Training:
        return ranked_across_cohorts(training, self.gene_test(training), keep=keep, most=most)

    def gene_test(self, training: Training) -> GeneTest:
        def test(
            z_scores: np.ndarray, rows: np.ndarray, cohorts: np.ndarray, deviations: np.ndarray
        ) -> GeneEffects:
            return class_effects(z_scores[rows], training.classes[rows], cohorts[rows], deviations)

        return test

    def calibrate(self, examples: Examples, study: Study) -> Calibration:
        assert examples.held_out is not None
        prior = class_prior(study.networks.prior, self.names, examples.classes)
        return fit_calibration(examples.held_out, examples.classes, *prior)

    def regress(self, columns: np.ndarray, examples: Examples, network: Any) -> ClassEffect:
        assert examples.held_out is not None
        return fit_class_effect(columns, examples.classes, examples.held_out.cohorts, network.calibration)

    def fit_comparator(self, name: str, examples: Examples, study: Study) -> Classifier:
        return fit_comparator(name, examples, study)


def smallest_class(folds: int, voters: int) -> int:
    """Every outer fold needs a member of the class, and must leave one for each voter's partition."""
    size = max(folds, voters, 2)
    while folds and size - math.ceil(size / folds) < max(voters, 2):
        size += 1
    return size


def _small_classes(cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
    sizes = (
        pd.concat(
            (cohort.labels.index.to_series() if cohort.patients is None else cohort.patients)
            .groupby(cohort.labels)
            .nunique()
            for cohort in cohorts
        )
        .groupby(level=0)
        .sum()
    )
    folds, voters = study.validation.folds, study.networks.voters
    if len(small := sizes[sizes < (needed := smallest_class(folds, voters))]):
        unit = "samples" if all(cohort.patients is None for cohort in cohorts) else "patients"
        names = listing((f"'{name}'" for name in small.index), limit=12)
        yield (
            f"With {folds} folds and {voters} voters, a class needs {needed} {unit}. Too small: "
            f"{listing((f'{name} ({size})' for name, size in small.items()), limit=12)}. Under `train`, drop "
            f"with `drop_classes: [{names}]` or merge with `classes: {{other: [{names}]}}`; or lower "
            "`validation.folds` and `networks.voters`."
        )
