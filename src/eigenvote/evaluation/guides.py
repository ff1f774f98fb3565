"""Give a saved model's guide the study's own validation, and the modules' pathways."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.evaluation.tables import cohort_metrics
from eigenvote.model.guide import EstimateRecord, TrackRecord
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores, joined
from eigenvote.modules.eigengenes import module_name
from eigenvote.settings.schema import CROSS_VALIDATION, is_left_out
from eigenvote.settings.study import Study

PATHWAYS, SIGNIFICANT = 3, 0.05


def with_validation(
    model: Model, cohorts: Mapping[str, Scores], enrichment: pd.DataFrame, study: Study
) -> Model:
    """Left-out cohorts speak before the outer folds. A test cohort never does, as it must change no model."""
    assert model.guide is not None
    found = enrichment[enrichment["adjusted_pvalue"] < SIGNIFICANT].groupby("module")["gene_set"]
    guide = replace(
        model.guide, pathways={module_name(label): tuple(sets[:PATHWAYS]) for label, sets in found}
    )
    if held_out := [scores for name, scores in cohorts.items() if is_left_out(name)]:
        validation = "leave-one-cohort-out validation"
    elif CROSS_VALIDATION in cohorts:
        held_out, validation = [cohorts[CROSS_VALIDATION]], f"{study.validation.folds}-fold cross-validation"
    else:
        return replace(model, guide=guide)
    scores = joined(held_out)
    records = {name: _record(scores, name) for name in model.classifiers}
    return replace(model, guide=replace(guide, records=records, validation=validation))


def _record(scores: Scores, name: str) -> TrackRecord | EstimateRecord:
    if isinstance(answers := scores.predictions[name], Estimates):
        return EstimateRecord.of(scores.truth, answers.values, cohort_metrics(scores, name))
    return TrackRecord.of(scores.truth, answers)
