"""The outer folds of a study, run in memory."""

from collections.abc import Sequence

from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.study_scores import scorers, with_held_out
from eigenvote.model.fitting import fit
from eigenvote.model.scoring import Scores
from eigenvote.model.splits import study_splits
from eigenvote.model.training_set import gather_training
from eigenvote.settings.schema import CROSS_VALIDATION
from eigenvote.settings.study import Study


def cross_validate(cohorts: Sequence[Cohort], study: Study, *, threads: int | None = None) -> Scores:
    """What the workflow's tables call `cross_validation`."""
    cohorts = gather_training(cohorts, study).cohorts
    parts = [
        (fold, scorer(fit(fold.learning(cohorts), study, threads=threads)[0]))
        for fold in study_splits(cohorts, study)
        if fold.is_fold and fold.repeat == 1
        for scorer in scorers(fold, cohorts, (), {}, study).values()
    ]
    return with_held_out(parts)[CROSS_VALIDATION]
