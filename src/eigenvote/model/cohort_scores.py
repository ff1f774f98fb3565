"""Score the cohorts of a study: its own samples, those that a split held out, and the test cohorts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import InputError
from eigenvote.model.adaptation import Adapt, adapt, advising
from eigenvote.model.model import Model
from eigenvote.model.projection import Adaptation, Basis
from eigenvote.model.scoring import Scores, joined, score
from eigenvote.model.splits import labelled

VALUES_AT_ONCE = 8_000_000


def score_own(model: Model, cohorts: Sequence[Cohort]) -> Scores:
    """Labelled samples of the cohorts that the model learned from, held out or not."""
    names = [platform.name for platform in model.features.platforms]
    return joined(
        [
            score(model, part, Adaptation(Basis.TRAINING, names.index(cohort.name)))
            for cohort in cohorts
            for part in _in_parts(labelled(cohort))
        ]
    )


def _in_parts(cohort: Cohort) -> Iterator[Cohort]:
    """Scoring holds several copies of the values, and treats each sample alone."""
    samples, step = cohort.values.index, max(1, VALUES_AT_ONCE // cohort.values.shape[1])
    for start in range(0, max(len(samples), 1), step):
        yield cohort if step >= len(samples) else cohort.subset(samples[start : start + step])


def as_test(cohort: Cohort) -> Cohort:
    """A left-out training cohort. The study set it apart, even if it shares a file with another."""
    return replace(cohort.renamed(cohort.given_ids), source="")


def adapt_test(model: Model, cohort: Cohort, how: Adapt, limits: Mapping[str, Any]) -> Adaptation:
    with advising(
        reference="Set `adapt: auto` on it or, if it comes from the training platform, `adapt: none`.",
        fields="Add them to its sample sheet or, if it is from another laboratory, set `adapt: reference`.",
    ):
        return adapt(model, cohort, how, limits=limits)


def score_test(
    model: Model, cohort: Cohort, how: Adapt, limits: Mapping[str, Any], originals: pd.Series | None = None
) -> Scores:
    """`originals` gives the training sample of each near-copy. Those are scored, but not judged."""
    try:
        scores = score(model, cohort, adapt_test(model, cohort, how, limits))
    except InputError as error:
        raise InputError(f"Cohort {cohort.name}: {error}") from None
    if originals is None:
        return scores
    is_copy = scores.details.index.isin(originals.index)
    scores.truth[is_copy] = -1
    return replace(scores, details=scores.details.assign(training_copy=is_copy))
