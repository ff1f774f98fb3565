"""The transcriptional network classifier on real cohorts, by the workflow's steps."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import score_own, score_test
from eigenvote.model.fitting import fit
from eigenvote.model.splits import study_splits
from eigenvote.settings.study import DEFAULTS, Study


def study(seed):
    """It reads no module, so none is sought."""
    return Study.in_memory(seed=seed, classifiers=["tnc"], modules={"min_size": 10**6})


@pytest.mark.parametrize(
    ("name", "label", "least"), [("lung_gse3141", "label", 0.84), ("mile", "disease", 0.92)]
)
def test_cross_validated_accuracy(real_cohort, name, label, least):
    cohorts, right = [real_cohort(name, label)], []
    for settings in map(study, (1, 2)):
        for fold in study_splits(cohorts, settings)[1:]:
            model, _ = fit(fold.learning(cohorts), settings)
            scores = score_own(model, fold.holding_out(cohorts))
            right.extend(scores.predictions["tnc"].calls == scores.truth)
            assert len(model.classifiers["tnc"].signature) <= 50
    assert np.mean(right) >= least


@pytest.mark.parametrize("name", ["vantveer", "sotiriou"])
def test_arrays_to_rna_seq(real_cohort, name):
    model, _ = fit([real_cohort(name)], study(1))
    scores = score_test(model, real_cohort("scanb", training=False), Adapt.AUTO, DEFAULTS.limits)
    assert roc_auc_score(scores.truth, scores.predictions["tnc"].probabilities[:, 1]) >= 0.95
