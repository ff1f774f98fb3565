"""Accuracy must not come from nothing, through the whole chain. All cohorts here are simulated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.evaluation.cross_validation import cross_validate
from eigenvote.evaluation.tables import cohort_metrics
from eigenvote.model.adaptation import Adapt
from eigenvote.model.calls import prediction_rows
from eigenvote.model.cohort_scores import score_test
from eigenvote.model.fitting import fit
from eigenvote.model.training_set import gather_training
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study
from eigenvote.study.checks import check_cohorts

QUICK = {
    "classifiers": [NETWORK],
    "validation": {"folds": 2},
    "networks": {"voters": 2},
    "genes": {"max": 39},
}


def auc(cohort, **settings):
    study = replace(Study.in_memory(**QUICK | settings), comparators=[])
    return cohort_metrics(cross_validate([cohort], study, threads=1), NETWORK)["auc"]


def at_sites(cohort, agreement, effect, seed):
    draws, count = np.random.default_rng(seed + 100), len(cohort.labels)
    site = (cohort.labels == "a").to_numpy() ^ (draws.permutation(count) >= agreement * count)
    values = cohort.values + effect * np.outer(site, draws.normal(size=300))
    return replace(cohort, values=values, samples=cohort.samples.assign(site=site.astype(int).astype(str)))


@pytest.mark.parametrize(
    ("agreement", "effect", "kind"), [(0.86, 0, "batches"), (0.95, 1, "batches"), (0.75, 1, "covariates")]
)
def test_random_labels_stay_at_chance_when_a_confounder_is_removed(simulate_cohort, agreement, effect, kind):
    cohorts = [
        at_sites(simulate_cohort((80, 80), seed=seed, effect=0), agreement, effect, seed) for seed in range(3)
    ]
    assert np.mean([auc(each, remove={kind: ["site"]}) for each in cohorts]) == pytest.approx(0.5, abs=0.08)


def test_removal_takes_the_site_and_leaves_the_signal(simulate_cohort):
    noise, real = (at_sites(simulate_cohort((80, 80), effect=each), 0.86, 1, 0) for each in (0, 0.5))
    assert auc(noise) > 0.75
    assert auc(real, remove={"batches": ["site"]}) > 0.9


def test_triplicates_with_random_labels_stay_at_chance(simulate_cohort):
    cohort = simulate_cohort((25, 25), effect=0)
    copies, ids = cohort.subset(cohort.labels.index.repeat(3)), pd.Index([f"R{n}" for n in range(150)])
    values = copies.values.set_axis(ids) + np.random.default_rng(1).normal(0, 0.2, (150, 300))
    cohort = replace(cohort, values=values, labels=copies.labels.set_axis(ids), samples=values[[]])
    ages = np.random.default_rng(2).permutation(50).repeat(3).astype(str)
    study = Study.in_memory(**QUICK, positive="b")
    training = gather_training(
        [replace(cohort, name="train", samples=cohort.samples.assign(age=ages))], study
    )
    findings = check_cohorts(training, {}, None, study)
    assert (len(findings.copies), findings.confounders["train"]) == (50, ())
    assert auc(cohort) < 0.65 < 0.75 < auc(cohort, limits={"max_correlation": 1})


def test_a_confounder_and_a_training_sample_in_a_test_are_named(simulate_cohort):
    train, test = (
        replace(at_sites(simulate_cohort(), 0.9, 0, 0), name="train"),
        simulate_cohort((15, 15), seed=1),
    )
    test.values.iloc[0] = train.values.iloc[7] + np.random.default_rng(0).normal(0, 0.2, 300)
    study = Study.in_memory(**QUICK, positive="b", tests={test.name: {"expression": "in memory"}})
    dictionary = build_dictionary(train.genes, [], gene_ids="none", downloads={})
    findings = check_cohorts(gather_training([train], study), {test.name: test}, dictionary, study)
    assert [each.field for each in findings.confounders["train"]] == ["site"]
    originals = findings.originals[test.name]
    assert originals.to_dict() == {"S1_0": "S0_7"}

    scores = score_test(fit([train], study)[0], test, Adapt.AUTO, study.limits, originals)
    assert cohort_metrics(scores, NETWORK)["n"] == 29
    assert prediction_rows(scores, NETWORK, ("a", "b"))["warning"][0] == "copy of a training sample"


def test_a_batch_that_training_lacked_is_named(simulate_cohort):
    cohort = at_sites(simulate_cohort(), 0.5, 1, 0)
    model = fit([cohort], Study.in_memory(**QUICK, remove={"batches": ["site"]}))[0]
    cohort.samples.loc["S0_3", "site"] = "new"
    scores = score_test(model, cohort, Adapt.NONE, {"min_gene_overlap": 0})
    rows = prediction_rows(scores, NETWORK, ("a", "b"))
    assert rows["sample"][rows["warning"] == "batch not in training"].tolist() == ["S0_3"]
    assert any("uncorrected: S0_3" in warning for warning in scores.warnings())
