"""Each outcome's part of the report. Only the study's own is imported."""

from eigenvote.report.outcomes.interface import OutcomeReport
from eigenvote.settings.study import Study
lazy from eigenvote.report.outcomes.classes import CLASSES


def outcome_report(study: Study) -> OutcomeReport:
    return CLASSES
