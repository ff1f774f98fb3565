import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeCV

from eigenvote.evaluation.tables import cohort_metrics
from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import score_own, score_test
from eigenvote.model.fitting import fit
from eigenvote.model.splits import labelled
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort


@pytest.fixture
def read(shared_data):
    def cohort(folder, outcome, **fields):
        names = {"expression": "expression.tsv.gz", "samples": "samples.tsv", "annotation": "features.tsv"}
        files = {
            key: str(path) for key, name in names.items() if (path := shared_data / folder / name).exists()
        }
        study = Study.in_memory(outcome=outcome, train=files | fields)
        return read_cohort(folder, study.train["train"], study, training=True), study

    return cohort


def test_breast_cancer_survival_carries_from_one_array_to_another(read):
    train, study = read("transfers/breast_survival/nki", "survival", time="time", event="event")
    fields = {"time": "OS_MONTHS", "event": "VITAL_STATUS", "event_values": "Died of Disease"}
    test, _ = read("metabric_discovery", "survival", **fields)
    scores = score_test(fit([train], study, threads=1)[0], test, Adapt.AUTO, study.limits)
    row = cohort_metrics(scores, NETWORK)
    assert row["events"] == (test.samples["VITAL_STATUS"] == "Died of Disease")[scores.ranked].sum()
    assert row["concordance_low"] > 0.55
    assert row["logrank_pvalue"] < 1e-3


def test_age_is_predicted_as_well_as_by_ridge_regression(read):
    cohort, study = read("metabric_discovery", "continuous", label="AGE_AT_DIAGNOSIS")
    samples = labelled(cohort).values.index
    train, test = cohort.subset(samples[::3]), cohort.subset(samples.difference(samples[::3]))
    row = cohort_metrics(score_own(fit([train], study, threads=1)[0], [test]), NETWORK)
    x, new = (((each.values - train.values.mean()) / train.values.std()).fillna(0) for each in (train, test))
    ridge = RidgeCV(np.logspace(0, 6, 25)).fit(x, train.measures["value"]).predict(new)
    assert row["rmse"] < 1.02 * np.sqrt(np.mean((ridge - test.measures["value"]) ** 2))


def test_modules_alone_are_wgcnas(read, shared_data):
    cohort, study = read("mile", "none", filter={"disease": "AML"}, annotation="none")
    labels = fit([cohort], study, threads=1)[1].labels
    reference = pd.read_csv(shared_data / "reference" / "wgcna_mile_modules.tsv", sep="\t", index_col=0)
    assert pd.crosstab(labels, reference.iloc[:, 0]).max(axis=1).sum() >= 0.99 * len(reference)
