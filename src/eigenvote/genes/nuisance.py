"""Remove declared batches and numeric covariates, as limma's removeBatchEffect does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.linalg import matrix_rank

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.fields import as_numbers, linear_terms, recorded, within_classes
from eigenvote.errors import InputError, listing, suggestion


@dataclass(frozen=True)
class Nuisance:
    batches: tuple[str, ...]
    covariates: tuple[str, ...]
    centres: pd.Series
    """The training mean of each term: a covariate, or one level of a batch field."""
    effects: pd.DataFrame
    """Terms x features."""

    def remove(self, cohort: Cohort) -> Cohort:
        """Needs no label. An empty field, or a batch not seen in training, changes nothing."""
        if problems := list(removal_field_problems(cohort.samples, self.batches, self.covariates)):
            raise InputError(" ".join(problems))
        terms = linear_terms(cohort.samples, self.batches, self.covariates)
        terms = terms.reindex(columns=self.centres.index)
        for field in self.batches:
            levels = terms.columns[terms.columns.str.startswith(f"{field}=")]
            terms[levels] = terms[levels].fillna(0).where(terms[levels].sum(axis=1) > 0)
        shifts = (terms - self.centres).fillna(0) @ self.effects
        return replace(
            cohort, values=cohort.values - shifts.reindex(columns=cohort.values.columns, fill_value=0)
        )


def fit_nuisance(cohort: Cohort, *, batches: list[str], covariates: list[str]) -> Nuisance:
    """Regress each feature on the terms and the classes, so that a class is not taken for a batch."""
    if problems := list(removal_problems(cohort, {"batches": batches, "covariates": covariates})):
        raise InputError(" ".join(problems))
    terms = linear_terms(cohort.samples, batches, covariates)
    within_class = within_classes((terms - terms.mean()).fillna(0), cohort.labels).to_numpy()
    residuals = within_classes(cohort.values, cohort.labels).fillna(0)
    effects = pd.DataFrame(
        np.linalg.pinv(within_class, 1e-10) @ residuals.to_numpy(), terms.columns, residuals.columns
    )
    return Nuisance(tuple(batches), tuple(covariates), terms.mean(), effects)


def removal_problems(cohort: Cohort, remove: dict[str, list[str]]) -> Iterator[str]:
    samples = cohort.samples[cohort.labels.notna()]
    batches, covariates = remove.get("batches", ()), remove.get("covariates", ())
    fields = [*batches, *covariates]
    problems = list(removal_field_problems(samples, batches, covariates))
    yield from problems
    if fields and not problems:
        terms = linear_terms(samples, batches, covariates)
        centred = (terms - terms.mean()).fillna(0)
        if matrix_rank(within_classes(centred, cohort.labels.dropna())) < matrix_rank(centred):
            yield (
                f"remove: the classes cannot be told from {listing(fields)}, so removing that would remove "
                "the class difference too. Take the field out of `remove`."
            )


def removal_field_problems(
    samples: pd.DataFrame, batches: Sequence[str], covariates: Sequence[str]
) -> Iterator[str]:
    for field in (*batches, *covariates):
        if field not in samples:
            yield f"remove: the samples have no field '{field}'. {suggestion(field, samples)}"
        elif field in covariates:
            text = recorded(samples[field])
            if len(words := text[as_numbers(text).isna()].unique()):
                yield f"remove.covariates: '{field}' holds {listing(words)}. List it under remove.batches."
