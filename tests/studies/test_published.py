"""A report can set a published figure beside the run's own only if the study has its counterpart."""

import pytest

from eigenvote.evaluation.tables import CROSS_VALIDATION, POOLED, TRAIN
from eigenvote.settings.schema import find_problems

from .mirror import shipped_study


@pytest.mark.parametrize("name", ["paper", "paper-eigengenes", "metabric", "lung", "aneurysm"])
def test_published_figures_name_the_studys_own_classifiers_and_cohorts(name, tmp_path):
    study = shipped_study(name, tmp_path)
    assert not find_problems(study)
    assert {entry["classifier"] for entry in study["published"]} <= set(study["classifiers"])
    cohorts = {TRAIN, CROSS_VALIDATION, POOLED, *study["tests"]}
    assert {entry["cohort"] for entry in study["published"]} <= cohorts
