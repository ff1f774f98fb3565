"""Every outcome, by its name in a study."""

from collections.abc import Sequence

from eigenvote.cohorts.cohort import Cohort
from eigenvote.model.outcomes.classes import Classes
from eigenvote.model.outcomes.continuous import Continuous
from eigenvote.model.outcomes.interface import Outcome
from eigenvote.model.outcomes.modules_only import ModulesOnly
from eigenvote.model.outcomes.survival import Survival
from eigenvote.settings.study import Study

OUTCOMES: dict[str, type[Outcome]] = {
    "classes": Classes,
    "survival": Survival,
    "continuous": Continuous,
    "none": ModulesOnly,
}


def study_outcome(cohorts: Sequence[Cohort], study: Study) -> Outcome:
    return OUTCOMES[study.outcome].of(cohorts, study)
