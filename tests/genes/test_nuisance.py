from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import mannwhitneyu

from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import InputError
from eigenvote.genes import adjustment
from eigenvote.genes.nuisance import fit_nuisance, removal_problems


@pytest.fixture
def batched(r_table):
    values, samples = r_table("simulated_values").iloc[:, :5], r_table("simulated_samples").astype(str)
    return Cohort("train", values, values.columns.to_series(), samples, samples["two"])


def confound(cohort, agreement, seed, *, batch_effect=1.0):
    """Add a site that agrees with the label in that share of the samples, and an age that follows it."""
    draws = np.random.default_rng(seed)
    site = (cohort.labels == "a").to_numpy() ^ (
        draws.permutation(len(cohort.labels)) >= agreement * len(cohort.labels)
    )
    age = site + draws.normal(0, 0.2, len(site))
    sheet = cohort.samples.assign(site=site.astype(str), age=age.astype(str))
    shift = batch_effect * np.outer(site, draws.normal(size=cohort.values.shape[1]))
    return replace(cohort, samples=sheet, values=cohort.values + shift)


def held_out_auc(cohort, *, batches=(), covariates=()):
    """Of a nearest centroid, trained on one half with its own removal and scored on the other."""
    train, test = (cohort.subset(cohort.labels.index[half::2]) for half in (0, 1))
    nuisance = fit_nuisance(train, batches=list(batches), covariates=list(covariates))
    weights = nuisance.remove(train).values.groupby(train.labels).mean().diff().iloc[1]
    scores = nuisance.remove(test).values @ weights
    inside, outside = scores[test.labels == "b"], scores[test.labels == "a"]
    return mannwhitneyu(inside, outside).statistic / len(inside) / len(outside)


@pytest.mark.parametrize(
    ("agreement", "batch_effect", "remove"),
    [
        (0.7, 1, {"batches": ["site"]}),
        (0.86, 0, {"batches": ["site"]}),
        (0.86, 1, {"batches": ["site"]}),
        (0.95, 1, {"batches": ["site"]}),
        (0.86, 0, {"covariates": ["age"]}),
    ],
)
def test_a_random_label_stays_at_chance(simulate_cohort, agreement, batch_effect, remove):
    cohorts = (simulate_cohort((80, 80), seed=seed, effect=0) for seed in range(8))
    areas = [
        held_out_auc(confound(cohort, agreement, seed + 50, batch_effect=batch_effect), **remove)
        for seed, cohort in enumerate(cohorts)
    ]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.06)


def test_a_real_signal_survives_a_confounded_batch_effect(simulate_cohort):
    cohort = confound(simulate_cohort((100, 100), effect=0.5), 0.86, 1)
    unlabelled = replace(cohort, labels=cohort.labels.mask(cohort.labels.notna()))
    truth = simulate_cohort((100, 100), effect=0.5).values
    errors = [
        (fit_nuisance(given, batches=["site"], covariates=[]).remove(cohort).values - truth).var().mean()
        for given in (cohort, unlabelled)
    ]
    assert errors[0] < errors[1] < 0.2 * (cohort.values - truth).var().mean()
    assert held_out_auc(cohort, batches=["site"]) > 0.9


def test_a_numeric_outcome_is_spared_as_classes_are(simulate_cohort):
    cohort = confound(simulate_cohort(), 0.8, 1)
    number = 3.0 * (cohort.labels == "a").to_frame()
    by_class, by_number = (
        fit_nuisance(cohort, batches=["site"], covariates=[], outcome=outcome).effects
        for outcome in (None, number)
    )
    assert_allclose(by_number, by_class, atol=1e-8)


def test_with_the_whole_effect_spared_the_result_is_limmas(batched, r_table, monkeypatch):
    monkeypatch.setattr(adjustment, "_beats_chance", lambda *_: True)
    monkeypatch.setattr(adjustment, "_shrinkage", lambda *_: 1)
    cleaned = fit_nuisance(batched, batches=["batch"], covariates=["age"]).remove(batched).values
    expected = r_table("limma_cleaned")
    assert_allclose(cleaned - cleaned.mean(), expected - expected.mean(), atol=1e-8)


def test_missing_values_leave_no_batch_behind(simulate_cohort):
    cohort = confound(simulate_cohort(effect=0), 0.86, 1, batch_effect=5)
    gappy = replace(cohort, values=cohort.values.mask(np.random.default_rng(0).random((100, 300)) < 0.3))
    cleaned = fit_nuisance(gappy, batches=["site"], covariates=[]).remove(gappy).values
    assert_allclose(cleaned.groupby(cohort.samples["site"]).mean().diff().iloc[1], 0, atol=1e-8)


def test_a_batch_of_one_does_not_put_its_sample_in_the_model(simulate_cohort):
    cohort = confound(simulate_cohort(effect=0), 0.5, 1)
    cohort.samples.iloc[0, cohort.samples.columns.get_loc("site")] = "lone"
    cohort.samples["treated"] = ["1"] + ["0"] * 99
    effects = fit_nuisance(cohort, batches=["site"], covariates=["treated"]).effects
    assert "site=lone" not in effects.index
    assert_allclose(effects.loc["treated"], 0, atol=1e-8)


def test_a_batch_of_one_patient_is_not_learned_and_numbers_match_by_value(simulate_cohort):
    cohort = simulate_cohort()
    ids = cohort.labels.index
    cohort = replace(
        cohort,
        samples=cohort.samples.assign(site=["3", "3"] + ["1", "2"] * 49),
        patients=pd.Series([ids[1], *ids[1:]], ids),
    )
    nuisance = fit_nuisance(cohort, batches=["site"], covariates=[])
    assert nuisance.effects.index.tolist() == ["site=1", "site=2"]
    floats = replace(cohort, samples=cohort.samples.assign(site=cohort.samples["site"] + ".0"))
    assert_allclose(nuisance.remove(floats).values, nuisance.remove(cohort).values)
    assert nuisance.unseen(floats.samples).tolist() == [True] * 2 + [False] * 98


def test_batch_removal_treats_each_sample_alone_and_leaves_unseen_batches(batched):
    nuisance = fit_nuisance(batched, batches=["batch"], covariates=[])
    one = batched.subset(batched.values.index[:1])
    assert_allclose(nuisance.remove(one).values, nuisance.remove(batched).values.iloc[:1])
    assert_allclose(nuisance.remove(replace(one, samples=one.samples.assign(batch="new"))).values, one.values)


def test_a_field_that_is_the_label_is_refused(batched):
    assert "class difference" in next(removal_problems(batched, {"batches": ["two"]}))


@pytest.mark.parametrize(
    ("batches", "covariates", "message"),
    [(["bacth"], [], "Did you mean 'batch'"), ([], ["site"], "remove.batches")],
)
def test_unusable_nuisance_fields_are_refused(batched, batches, covariates, message):
    batched.samples["site"] = "north"
    with pytest.raises(InputError, match=message):
        fit_nuisance(batched, batches=batches, covariates=covariates)
