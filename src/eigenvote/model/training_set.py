"""The training cohorts in common terms, ready for the folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.copies import group_specimens
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.cohorts.labels import respelt, unify
from eigenvote.cohorts.shared import shared_specimens
from eigenvote.errors import InputError, listing
from eigenvote.io.identifiers import id_kind
from eigenvote.settings.study import Study


@dataclass(frozen=True)
class TrainingSet:
    cohorts: tuple[Cohort, ...]
    """With one id for a gene, one spelling for a class and unique sample ids. Near-copies are one patient."""
    copies: tuple[tuple[str, ...], ...]
    shared: dict[str, pd.Series]
    """By cohort and sample: its near-copy in another training cohort."""
    declared_patients: dict[str, pd.Series | None]

    @property
    def genes(self) -> pd.Series:
        """By training probe."""
        return pd.concat([cohort.genes for cohort in self.cohorts])


def gather_training(cohorts: Sequence[Cohort], study: Study) -> TrainingSet:
    """Join the cohorts, without using a label for more than its spelling."""
    if len(cohorts) > 1:
        _require_enough_samples(cohorts, study.limits["min_reference"])
    classes = unify(pd.concat([cohort.labels for cohort in cohorts])).dropna().unique()
    cohorts = [
        respelt(cohort, classes) for cohort in _with_unique_samples(_with_common_genes(cohorts, study))
    ]
    limit = study.limits["max_correlation"]
    specimens = [group_specimens(cohort, limit=limit) for cohort in cohorts]
    pairs = [
        pair
        for first, second in combinations(cohorts, 2)
        for pair in shared_specimens(first, second, second.genes, limit=limit).items()
    ]
    partners = pd.Series(dict(pairs) | {second: first for first, second in pairs}, dtype="str")
    grouped = [replace(cohort, patients=own.patients) for cohort, own in zip(cohorts, specimens, strict=True)]
    return TrainingSet(
        _with_common_patients(grouped, pairs),
        (*(group for own in specimens for group in own.copies), *pairs),
        {cohort.name: partners[partners.index.isin(cohort.values.index)] for cohort in cohorts},
        {cohort.name: cohort.patients for cohort in cohorts},
    )


def _require_enough_samples(cohorts: Sequence[Cohort], fewest: int) -> None:
    if small := [cohort.name for cohort in cohorts if cohort.labels.count() < fewest]:
        raise InputError(
            f"Each training cohort needs {fewest} labelled samples for a scale of its own "
            f"(`limits.min_reference`). Too small: {listing(small)}. Check `label` and `filter`."
        )


def _with_common_genes(cohorts: Sequence[Cohort], study: Study) -> list[Cohort]:
    """A gene takes the id that it has in the first cohort to measure it. Cohorts of symbols go first."""
    kinds = {cohort.name: id_kind(cohort.genes) for cohort in cohorts}
    first, *others = sorted(
        cohorts, key=lambda each: (kinds[each.name] != "symbol", kinds[each.name] == "probe")
    )
    linked = {first.name: first.genes}
    for cohort in others:
        known = pd.concat(linked.values())
        dictionary = build_dictionary(
            known, [cohort.genes], gene_ids=study.gene_ids, downloads=study.downloads
        )
        linked[cohort.name] = dictionary.translate(cohort.genes).fillna(cohort.genes)
    return [replace(cohort, genes=linked[cohort.name]) for cohort in cohorts]


def _with_unique_samples(cohorts: Sequence[Cohort]) -> list[Cohort]:
    uses = Counter(sample for cohort in cohorts for sample in cohort.values.index)
    return [cohort.qualified([uses[sample] > 1 for sample in cohort.values.index]) for cohort in cohorts]


def _with_common_patients(cohorts: Sequence[Cohort], pairs: list[tuple[str, str]]) -> tuple[Cohort, ...]:
    """Patients of two cohorts are one person only where they share a specimen."""
    if len(cohorts) == 1 or (not pairs and all(cohort.patients is None for cohort in cohorts)):
        return tuple(cohorts)
    patients = pd.concat(
        cohort.name + "\t" + (cohort.values.index.to_series() if cohort.patients is None else cohort.patients)
        for cohort in cohorts
    )
    for copy, original in pairs:
        patients = patients.mask(patients == patients[copy], patients[original])
    return tuple(replace(cohort, patients=patients[cohort.values.index]) for cohort in cohorts)
