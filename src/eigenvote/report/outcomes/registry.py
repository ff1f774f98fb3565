"""Each outcome's part of the report. Only the study's own is imported."""

from eigenvote.report.outcomes.interface import OutcomeReport
from eigenvote.settings.study import Study
lazy from eigenvote.report.outcomes.classes import CLASSES
lazy from eigenvote.report.outcomes.continuous import CONTINUOUS
lazy from eigenvote.report.outcomes.modules_only import MODULES_ONLY
lazy from eigenvote.report.outcomes.survival import SURVIVAL

REPORTS = {
    "classes": lambda: CLASSES,
    "survival": lambda: SURVIVAL,
    "continuous": lambda: CONTINUOUS,
    "none": lambda: MODULES_ONLY,
}


def outcome_report(study: Study) -> OutcomeReport:
    return REPORTS[study.outcome]()
