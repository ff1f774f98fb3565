"""What a reader sees before scrolling, and that it is true of the run."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special
from statsmodels.stats.meta_analysis import combine_effects

from eigenvote.cohorts.annotation import single_genes
from eigenvote.cohorts.confounders import Confounder
from eigenvote.evaluation.pooling import pool
from eigenvote.platforms.causes import Cause
from eigenvote.report.sections.across_cohorts import disagreement
from eigenvote.report.sections.first_screen import first_screen
from eigenvote.report.statements import Answer, Gap, lead_stat

from .in_memory import make_run

VISIBLE = """[...document.querySelectorAll("#summary :is(tr, li, p, .driver)")]
  .filter((each) => each.checkVisibility() && each.getBoundingClientRect().bottom < innerHeight)
  .map((each) => each.innerText.replace(/\\s+/g, " "))"""


def test_a_confounder_and_copies_are_in_sight_and_undo_the_yes(browser, runs, page_of):
    run = runs("full")
    assert [each.answer for each in first_screen(run).summary.verdicts] == [Answer.YES] * 3
    findings = replace(
        run.findings, confounders={"train": (Confounder("site", "a", 0.9),)}, copies=(("S1", "S2"),)
    )
    browser.open(page_of(replace(run, findings=findings)))
    _, _, first, second, folds, *rest = browser.run(VISIBLE)
    assert first.startswith("Test: cohort1 Yes") and second.startswith("Test: cohort2 Yes")
    assert folds.startswith("Cross-validation Doubtful") and "see warning 2 below" in folds
    assert "“site”" in browser.run("document.querySelectorAll('.concerns li')[1].innerText")
    assert "may have learned that" in str(rest) and "S1 = S2" in str(rest)


def test_the_lead_over_the_baseline_is_tested_in_sight(browser, runs, pages):
    browser.open(pages("full"))
    headings, first, *_ = browser.run(VISIBLE)[1:]
    paired = runs("full").comparisons["cohort1", "bayesian_network", "gene_score"]
    assert min(paired["delong_pvalue"], paired["mcnemar_pvalue"]) > 0.05
    assert headings.endswith("Lead over the baseline")
    assert first.endswith(
        f"Within chance AUC {paired['auc_difference']:+.3f}, p {paired['delong_pvalue']:.3f}"
    )


@pytest.mark.parametrize(
    ("gaps", "words"),
    [
        ([(0.1, 0.03), (0.1, 0.5)], "Within chance"),
        ([(0.1, 0.03), (0.1, np.nan)], "Clearly ahead"),
        ([(0.1, 0.5), (-0.1, 0.01)], "Clearly behind"),
        ([(0.1, 0.01), (-0.1, 0.01)], "Mixed"),
    ],
)
def test_two_tests_of_a_lead_share_five_percent(gaps, words):
    assert lead_stat([Gap("", *gap) for gap in gaps]).value == words


def test_many_withheld_calls_undo_the_yes_and_say_why(runs):
    run, scores = runs("full"), runs("full").scores["cohort1"]
    causes = np.where(np.arange(len(scores.truth)) < 30, Cause.OTHER_TISSUE.value, "")
    scores = replace(scores, details=scores.details.assign(withheld=causes))
    screen = first_screen(replace(run, scores=run.scores | {"cohort1": scores}))
    assert [each.answer for each in screen.summary.verdicts] == [Answer.DOUBTFUL, Answer.YES, Answer.YES]
    assert "30 of 70" in screen.concerns[1].seen
    assert Cause.OTHER_TISSUE.advice in str(screen.concerns[1])


def test_a_cohort_without_any_call_still_gets_a_report(browser, simulate_cohort, page_of):
    test = simulate_cohort((10, 10), seed=1)
    flat = replace(test, values=test.values * 0 + np.arange(20)[:, None] / 20 + 8)
    browser.open(page_of(make_run(simulate_cohort((25, 25)), flat, classifiers=["bayesian_network"])))
    seen = str(browser.run(VISIBLE))
    assert "Cannot tell 20 samples, 20 without a call" in seen
    assert "No call for 20 of 20 samples (constant)" in seen


def test_a_note_lists_as_many_symbols_as_it_counts(browser, runs, page_of):
    run, dates = runs("noise"), [f"{day}-Sep" for day in range(1, 10)]
    findings = replace(run.findings, warnings=tuple(single_genes(pd.Series([*dates, "1-Sep"]))[2]))
    browser.open(page_of(replace(run, findings=findings)))
    note = browser.run("document.querySelector('#summary').textContent").split("9 gene symbols")[1]
    assert re.findall(r"\d-Sep", note) == dates


def test_a_doubt_of_one_class_stands_only_where_the_labels_do_not_settle_it(runs):
    run = runs("full")
    flagged = {
        name: replace(each, details=each.details.assign(one_class_batch=name in run.tests))
        for name, each in run.scores.items()
    }
    screen = first_screen(replace(run, scores=flagged))
    assert [each.undermines for each in screen.concerns if "one class only" in each.seen] == [["cohort3"]]


def test_shares_are_the_contributions_that_add_up_to_the_score(runs):
    run = runs("full")
    table = run.tables["contributions"].query("cohort == 'train'")
    moves = table.filter(regex="^ME").astype(float)
    calls = run.tables["predictions"].query("cohort == 'train' and classifier == 'bayesian_network'")
    np.testing.assert_allclose(moves.sum(axis=1) + table["baseline"].astype(float), calls["score"])
    shares = moves.abs().sum() / moves.abs().to_numpy().sum()
    shown = {driver.name: driver.share for driver in first_screen(run).drivers}
    assert shown == pytest.approx(shares.nlargest(len(shown)).to_dict())


def test_left_out_cohorts_lead_and_the_odd_one_is_named(browser, pages):
    browser.open(pages("cohorts"))
    seen = browser.run(VISIBLE)
    assert [row.split()[2] for row in seen[2:6]] == [f"cohort{number}" for number in range(4)]
    assert "Out of line with the rest: cohort3 (lower)" in seen[6]
    assert "cohort3 (ME" in browser.run("document.querySelector('#figure-module_effects').innerText")


def test_the_clinical_answer_is_in_sight(browser, pages):
    browser.open(pages("continuous"))
    assert "what the clinic knows? Cross-validation. Expression adds to age" in str(browser.run(VISIBLE))


def test_a_cohort_disagrees_only_beyond_its_interval():
    effects = pd.DataFrame({"module": "ME1", "cohort": list("abcd"), "effect": [2, 2, 0.2, -0.2]})
    reach = np.array([0.5, 0.5, 1.5, 0.5])
    effects = effects.assign(low=effects["effect"] - reach, high=effects["effect"] + reach)
    assert disagreement(effects, ["ME1"]).endswith("reversed: d (ME1).")
    assert disagreement(effects[:3], ["ME1"]).startswith("No cohort")


def test_pooling_agrees_with_statsmodels():
    areas, errors = np.array([0.7, 0.95, 0.8, 0.85, 0.6]), np.array([0.2, 0.4, 0.1, 0.3, 0.25])
    logits, reach = special.logit(areas), special.ndtri(0.975) * errors
    bounds = {"auc_low": special.expit(logits - reach), "auc_high": special.expit(logits + reach)}
    ours, theirs = (
        pool(pd.DataFrame({"auc": areas} | bounds), "auc"),
        combine_effects(logits, errors**2, "dl"),
    )
    expected = special.expit([theirs.mean_effect_re, *theirs.conf_int(use_t=False)[1]])
    assert [ours.estimate, ours.low, ours.high] == pytest.approx(expected)
    assert (ours.heterogeneity, ours.pvalue) == pytest.approx(
        (theirs.i2, theirs.test_homogeneity().pvalue), rel=1e-5
    )
    np.testing.assert_allclose(ours.cohorts["weight"], theirs.weights_rel_re, rtol=1e-5)


def test_the_operating_point_stands_beside_its_unseen_figures(runs, pages):
    run, text = runs("options"), pages("options").read_text()
    assert "sensitivity of 95%" in first_screen(run).summary.answers["When is a sample called?"]
    recall = run.metrics["cohort1", "bayesian_network"]["recall"]
    assert f"<td>{recall:.1%} <small>" in text.split("The rule in use, on unseen samples")[1][:1200]
