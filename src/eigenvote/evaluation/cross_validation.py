"""The outer folds of a study, run in memory."""

from collections.abc import Sequence

from eigenvote.cohorts.cohort import Cohort
from eigenvote.model.cohort_scores import score_own
from eigenvote.model.fitting import fit
from eigenvote.model.scoring import Scores, joined
from eigenvote.model.splits import study_splits
from eigenvote.model.training_set import gather_training
from eigenvote.settings.study import Study


def cross_validate(cohorts: Sequence[Cohort], study: Study, *, threads: int | None = None) -> Scores:
    """What the workflow's tables call `cross_validation`."""
    cohorts = gather_training(cohorts, study).cohorts
    folds = (split for split in study_splits(cohorts, study) if split.is_fold and split.repeat == 1)
    return joined(
        [
            score_own(
                fit(fold.learning(cohorts), study, threads=threads)[0], fold.holding_out(cohorts)
            ).calls_only()
            for fold in folds
        ]
    )
