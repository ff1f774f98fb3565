"""What must hold between training cohorts. A list of one passes every check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.io.identifiers import among
from eigenvote.model.cohort_scores import as_test
from eigenvote.model.splits import can_leave_out
from eigenvote.model.training_set import TrainingSet
from eigenvote.settings.schema import LEFT_OUT
from eigenvote.settings.study import Study
from eigenvote.study import overlaps, setting_checks


def problems(training: TrainingSet, study: Study) -> Iterator[str]:
    cohorts = training.cohorts
    if len(cohorts) == 1:
        return
    for first, second in combinations(cohorts, 2):
        declared = training.declared_patients
        theirs = replace(second, patients=declared[second.name], source="")
        found = overlaps.patient_problems(declared[first.name], first, theirs, study.limits)
        yield from (f"Cohort {second.name}: {problem}" for problem in found)
    for cohort in cohorts:
        yield from (f"Cohort {cohort.name}: {each}" for each in _own_problems(cohort, training, study))


def _own_problems(cohort: Cohort, training: TrainingSet, study: Study) -> Iterator[str]:
    others = [each for each in training.cohorts if each is not cohort]
    rest = replace(others[0], genes=pd.concat([each.genes for each in others]))
    own = cohort.genes.dropna().drop_duplicates()
    # Of the smaller set, so that a panel of a few hundred genes can take part.
    overlap = among(own, rest.genes.dropna()).sum() / max(1, min(len(own), rest.genes.nunique()))
    if found := list(overlaps.gene_problems(rest, cohort, overlap, study.limits)):
        yield from found
    elif len(training.shared[cohort.name]) == len(cohort.values):
        yield "all its samples are specimens of another training cohort. Take one of the two out."
    elif can_leave_out(cohort, training.cohorts):
        yield from setting_checks.adaptation_problems(others, as_test(cohort), None, study)


def warnings(training: TrainingSet) -> Iterator[str]:
    for cohort in training.cohorts if len(training.cohorts) > 1 else ():
        if not can_leave_out(cohort, training.cohorts):
            yield (
                f"Without {cohort.name}, the other cohorts cannot teach every class, so there is no "
                f"{LEFT_OUT}{cohort.name} in the results. Another cohort with every class would give one."
            )


def originals(training: TrainingSet) -> dict[str, pd.Series]:
    """By left-out cohort and sample: its near-copy among those that the model still learned from."""
    return {
        LEFT_OUT + cohort.name: shared.rename(cohort.given_ids.to_series(cohort.values.index))
        for cohort in training.cohorts
        if len(shared := training.shared[cohort.name])
    }


def shared_genes(cohorts: Sequence[Cohort]) -> pd.DataFrame:
    genes = {cohort.name: set(cohort.genes.dropna().tolist()) for cohort in cohorts}
    return pd.DataFrame(
        {name: {other: len(own & genes[other]) for other in genes} for name, own in genes.items()}
    )
