import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import eigenvote
from eigenvote.classifiers.estimates import Estimates
from eigenvote.evaluation.estimate_metrics import correlation, rmse
from eigenvote.evaluation.tables import cohort_metrics, predictions_table
from eigenvote.genes.moderated import moderated_slopes, moderated_test
from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import score_own, score_test
from eigenvote.model.fitting import fit, fit_genes
from eigenvote.model.model_file import save_model
from eigenvote.model.network_file import write_network
from eigenvote.model.panel import cut_panels
from eigenvote.settings.schema import BASELINE, NETWORK
from eigenvote.settings.study import DEFAULTS, Study

# By outcome: the headline metric, its value by chance, and the least that the planted signal must give.
MEASURES = {"survival": ("concordance", 0.5, 0.7), "continuous": ("correlation", 0, 0.8)}


@pytest.fixture(scope="module", params=MEASURES)
def fitted(request, with_outcome):
    """The study, its model and features, and a larger cohort from another platform with its scores."""
    times = {"survival": {"times": [10, 40]}} if request.param == "survival" else {}
    study = Study.in_memory(outcome=request.param, **times)
    model, features = fit([with_outcome(study.outcome, 150)], study, threads=1)
    new = with_outcome(study.outcome, 400, seed=1, platform=1)
    return study, model, features, new, score_test(model, new, Adapt.AUTO, study.limits)


def test_the_planted_module_is_found_and_carries_over(fitted):
    study, model, features, _, scores = fitted
    measure, _, least = MEASURES[study.outcome]
    assert min(cohort_metrics(scores, name)[measure] for name in (NETWORK, BASELINE)) > least
    assert (
        model.network.modules.index[0] == f"ME{features.labels[[f'G{n}' for n in range(70, 100)]].mode()[0]}"
    )
    assert len(model.classifiers[BASELINE].signature) == 50


def test_contributions_add_up_to_the_estimate(fitted):
    scores = fitted[-1]
    total = scores.explanation.baselines + scores.explanation.contributions.sum(axis=1)
    np.testing.assert_allclose(total, scores.predictions[NETWORK].values, atol=1e-9)


def test_estimates_can_be_taken_at_their_word(fitted):
    study, model, _, _, scores = fitted
    rows = predictions_table({"new": scores}, model.features.class_names).query("classifier == @NETWORK")
    if study.outcome == "continuous":
        assert 0.88 < rows["truth"].between(rows["predicted_low"], rows["predicted_high"]).mean() < 0.99
        assert 0.75 < np.polyfit(rows["predicted"], rows["truth"], 1)[0] < 1.25
        return
    assert (rows["survival_10"] > rows["survival_40"]).all()
    assert rows.groupby("risk_group")["risk"].min()["high"] > rows.groupby("risk_group")["risk"].max()["low"]
    # Nobody is censored before 10.
    groups = rows.assign(alive=rows["time"] > 10).groupby("risk_group")[["alive", "survival_10"]].mean()
    np.testing.assert_allclose(groups["alive"], groups["survival_10"], atol=0.12)


def test_a_saved_model_scores_each_sample_alone_and_without_scipy(fitted, tmp_path):
    _, model, _, new, scores = fitted
    save_model(model, path := tmp_path / "model.eigenvote")
    saved, expected = eigenvote.load_model(path), scores.predictions[NETWORK].table
    table = saved.predict(new.values, reference=new.values)
    pd.testing.assert_frame_equal(table[expected.columns].reset_index(drop=True), expected)
    one = saved.predict(new.values[:1], reference=new.values)
    assert one.iloc[0, 0] == pytest.approx(table.iloc[0, 0])
    check = "import sys, eigenvote; eigenvote.load_model(sys.argv[1]); assert 'scipy' not in sys.modules"
    subprocess.run([sys.executable, "-c", check, path], check=True)
    write_network(model, tmp_path / "network.json")
    assert (
        json.loads((tmp_path / "network.json").read_text())["calibration"]["weighted_sum"]["coefficients"][0]
        > 0
    )


def test_junk_gets_no_estimate(fitted, with_outcome):
    study, model, *_ = fitted
    new = with_outcome(study.outcome, 20, seed=3)
    junk = replace(new, values=new.values.mask(new.values.index.to_series() == "S3_0", 5.0, axis=0))
    scores = score_test(model, junk, Adapt.NONE, study.limits)
    assert scores.predictions[NETWORK].table.isna().all(axis=1).tolist() == [True] + [False] * 19
    assert cohort_metrics(scores, NETWORK)["withheld"] == 1
    nothing = score_test(model, junk.subset(junk.values.index[:1]), Adapt.NONE, study.limits)
    assert np.isnan(cohort_metrics(nothing, NETWORK)[MEASURES[study.outcome][0]])


def test_a_panel_keeps_the_signal(fitted, with_outcome):
    study, model, features, new, _ = fitted
    training = fit_genes([with_outcome(study.outcome, 150)], model.features.outcome, study)
    panel = dict(cut_panels(training, features, study, genes=25, threads=1))[25]
    measure, _, least = MEASURES[study.outcome]
    assert len(panel.features.probes) == 25
    assert cohort_metrics(score_test(panel, new, Adapt.AUTO, study.limits), NETWORK)[measure] > least - 0.05


@pytest.mark.parametrize("outcome", MEASURES)
def test_neither_noise_nor_a_cohorts_own_level_is_learned(outcome, with_outcome):
    """The second cohort has another platform, and ten times the times or values."""
    study, (measure, chance, _) = Study.in_memory(outcome=outcome), MEASURES[outcome]

    def cohorts(size, seed):
        first, second = (with_outcome(outcome, size, seed=seed + n, signal=0, platform=n) for n in (0, 1))
        larger = second.measures.copy()
        larger.iloc[:, 0] *= 10
        return [replace(first, name="a"), replace(second, name="b", measures=larger)]

    model = fit(cohorts(50, 0), study, threads=1)[0]
    scores = score_own(model, cohorts(300, 2))
    assert not model.network.has_signal
    assert cohort_metrics(scores, NETWORK)[measure] == pytest.approx(chance, abs=0.1)
    assert not scores.details["drivers"].any()


def test_a_slope_on_two_values_is_the_moderated_t_test(simulate_cohort):
    cohort = simulate_cohort()
    values, classes = cohort.values.mask(cohort.values > 12), (cohort.labels == "b").to_numpy().astype(int)
    values = values.loc[:, values.count() > 60]
    pd.testing.assert_frame_equal(
        moderated_slopes(values, 3.0 * classes + 7), moderated_test(values, classes)
    )


@pytest.mark.parametrize("statistic", [correlation, rmse])
def test_influences_are_the_jackknifes(statistic):
    x, noise = np.random.default_rng(0).normal(size=(2, 60))
    truth, estimates = (
        pd.DataFrame({"value": x + noise, "cohort": "a"}),
        Estimates(pd.DataFrame({"predicted": x})),
    )
    value, influence = statistic(truth, estimates)
    expected = {correlation: stats.pearsonr(x, x + noise)[0], rmse: np.sqrt(np.mean(noise**2))}
    assert value == pytest.approx(expected[statistic])
    without = [statistic(truth[rows], estimates.take(rows))[0] for rows in ~np.eye(60, dtype=bool)]
    np.testing.assert_allclose(influence, value - np.array(without), atol=0.15 * np.abs(influence).max())


def test_without_an_outcome_the_modules_are_wgcnas_on_the_most_variable_genes(with_outcome, tmp_path):
    cohort = with_outcome("none")
    model, features = fit([cohort], Study.in_memory(outcome="none", genes={"max": 200}), threads=1)
    genes = cohort.values.std().nlargest(200).index
    assert features.labels.to_dict() == eigenvote.find_modules(cohort.values[genes]).labels.to_dict()
    save_model(model, tmp_path / "model.eigenvote")
    table = eigenvote.load_model(tmp_path / "model.eigenvote").predict(cohort.values, same_platform=True)
    component = np.linalg.svd(stats.zscore(cohort.values[genes[features.labels[genes] == 1]]))[0][:, 0]
    assert abs(table["ME1"].corr(pd.Series(component, table.index))) == pytest.approx(1)
    assert (
        list(score_test(model, with_outcome("none", platform=1), Adapt.AUTO, DEFAULTS.limits).eigengenes)
        == list(table)[:-1]
    )
