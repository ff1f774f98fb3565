"""Which samples each split's model is judged on, and how their scores become the cohorts of the tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import as_test, score_own, score_test
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores, joined
from eigenvote.model.splits import Split
from eigenvote.settings.schema import TRAIN
from eigenvote.settings.study import Study


def scorers(
    split: Split,
    training: Sequence[Cohort],
    tests: Iterable[Cohort],
    originals: Mapping[str, pd.Series],
    study: Study,
) -> dict[str, Callable[[Model], Scores]]:
    """By cohort of the tables: how to score the samples that this split's model is judged on."""
    if split.scored_as == TRAIN:
        return {TRAIN: partial(score_own, cohorts=training)}
    if split.is_fold:
        return {split.scored_as: partial(score_own, cohorts=split.holding_out(training))}
    # Training cohorts have passed their own check of overlap, and one of few genes is still to be judged.
    limits = study.limits | ({"min_gene_overlap": 0} if split.held_out else {})
    return {
        split.scored_as or cohort.name: partial(
            score_test,
            cohort=cohort,
            how=Adapt((study.train | study.tests)[cohort.name]["adapt"]),
            limits=limits,
            originals=originals.get(split.scored_as or cohort.name),
        )
        for cohort in (map(as_test, split.holding_out(training)) if split.held_out else tests)
    }


def with_held_out(parts: Iterable[tuple[Split, Scores]], repeat: int = 1) -> dict[str, Scores]:
    """The held-out samples of one repeat's splits, joined by the cohort that they are scored as."""
    cohorts: dict[str, list[Scores]] = {}
    for split, scores in parts:
        if split.repeat == repeat:
            cohorts.setdefault(split.scored_as, []).append(scores.calls_only())
    return {name: joined(scores) for name, scores in cohorts.items()}
