"""Remove declared batches and numeric covariates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.linalg import matrix_rank

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.fields import as_numbers, batch_levels, linear_terms, recorded, within_classes
from eigenvote.errors import InputError, listing, suggestion
from eigenvote.genes.adjustment import nuisance_effects
from eigenvote.records import saved_as


@saved_as("nuisance")
@dataclass(frozen=True)
class Nuisance:
    batches: tuple[str, ...]
    covariates: tuple[str, ...]
    centres: pd.Series
    """The training mean of each term: a covariate, or one level of a batch field."""
    effects: pd.DataFrame
    """Terms x features."""

    def unseen(self, samples: pd.DataFrame) -> np.ndarray:
        """By sample: whether it names a batch whose effect was not learned."""
        unseen = np.zeros(len(samples), bool)
        for field in self.batches:
            levels = batch_levels(samples[field])
            unseen |= (
                levels.notna() & ~(f"{field}=" + levels.astype("str")).isin(self.centres.index)
            ).to_numpy()
        return unseen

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


def fit_nuisance(
    cohort: Cohort, *, batches: list[str], covariates: list[str], outcome: pd.DataFrame | None = None
) -> Nuisance:
    """Learn the effects of batches and covariates, sparing as much of the outcome's as is real.

    Fit it anew in every fold, inner ones too: samples that were corrected together are not independent.

    Parameters
    ----------
    cohort : Cohort
        The training samples.
    batches, covariates : list of str
        Categorical and numeric fields of `cohort.samples`.
    outcome : DataFrame of shape (samples, columns), optional
        The outcome as numbers, such as a measurement or martingale residuals. By default the classes, if
        the cohort has any.

    Returns
    -------
    Nuisance

    Examples
    --------
    >>> values, sheet = pd.DataFrame({"ESR1": [1.0, 2, 4, 5]}), pd.DataFrame({"site": list("aabb")})
    >>> cohort = Cohort("train", values, values.columns.to_series(), sheet, pd.Series(list("xyxy")))
    >>> fit_nuisance(cohort, batches=["site"], covariates=[]).remove(cohort).values["ESR1"].round(6).tolist()
    [2.5, 3.5, 2.5, 3.5]
    """
    if problems := list(removal_field_problems(cohort.samples, batches, covariates)):
        raise InputError(" ".join(problems))
    fields = cohort.samples[list(dict.fromkeys([*batches, *covariates]))]
    # The effect of a level that one patient has would be that patient's profile, which no model may hold.
    levelled = [name for name in fields if name in batches or recorded(fields[name]).nunique() == 2]
    patients = fields.index.to_series() if cohort.patients is None else cohort.patients
    for name in levelled:
        fields[name] = fields[name].where(
            patients.groupby(batch_levels(fields[name])).transform("nunique") > 1
        )
    terms = linear_terms(fields, batches, covariates)
    outcome = pd.get_dummies(cohort.labels, dtype=float) if outcome is None else outcome
    effects = nuisance_effects(
        cohort.values.to_numpy(),
        (terms - terms.mean()).fillna(0).to_numpy(),
        (outcome - outcome.mean()).fillna(0).to_numpy(float),
        pd.factorize(patients)[0],
    )
    by_term = pd.DataFrame(effects, terms.columns, cohort.values.columns)
    return Nuisance(tuple(batches), tuple(covariates), terms.mean(), by_term)


def removal_problems(cohort: Cohort, remove: dict[str, list[str]]) -> Iterator[str]:
    """What makes a study's `remove` unusable on its whole training cohort."""
    samples = cohort.samples[cohort.labels.notna()] if cohort.labels.count() else cohort.samples
    batches, covariates = remove.get("batches", ()), remove.get("covariates", ())
    fields = [*batches, *covariates]
    problems = list(removal_field_problems(samples, batches, covariates))
    yield from problems
    if fields and not problems and cohort.labels.count():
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
