from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from eigenvote.classifiers.interface import Prediction
from eigenvote.evaluation.metrics import auc_with_influence, measure
from eigenvote.evaluation.paired import compare_all
from eigenvote.io.writing import table_text


def noisy(truth, generator, *, classes=2, strength=1.5):
    """Rounded, so that probabilities tie."""
    scores = strength * np.eye(classes)[truth] + generator.normal(size=(len(truth), classes))
    return Prediction.from_log_scores(np.round(scores * 2) / 2)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_figures_equal_scikit_learns(classes, seed):
    generator = np.random.default_rng(seed)
    truth = generator.integers(classes, size=90)
    prediction = noisy(truth, generator, classes=classes)
    scores = prediction.probabilities[:, 1] if classes == 2 else prediction.probabilities
    average = "binary" if classes == 2 else "macro"
    expected = {
        "accuracy": metrics.accuracy_score(truth, prediction.calls),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, prediction.calls),
        "precision": metrics.precision_score(truth, prediction.calls, average=average),
        "recall": metrics.recall_score(truth, prediction.calls, average=average),
        "auc": metrics.roc_auc_score(truth, scores, multi_class="ovr"),
        "brier": metrics.brier_score_loss(truth, scores, scale_by_half=True),
    }
    found = measure(truth, prediction)
    assert {key: found[key] for key in expected} == pytest.approx(expected)
    wilson = stats.binomtest((truth == prediction.calls).sum(), 90).proportion_ci(method="wilson")
    assert (found["accuracy_low"], found["accuracy_high"]) == pytest.approx(wilson, abs=1e-6)


def test_intervals_cover_the_truth_about_95_times_in_100():
    generator = np.random.default_rng(0)
    truth = np.repeat([0, 1], [25, 55])
    true = measure(truth.repeat(3000), noisy(truth.repeat(3000), generator))
    runs = [measure(truth, noisy(truth, generator)) for _ in range(300)]
    for name in ("balanced_accuracy", "precision", "auc"):
        assert (
            0.91 <= np.mean([run[f"{name}_low"] <= true[name] <= run[f"{name}_high"] for run in runs]) <= 0.99
        )


def test_paired_tests_equal_their_textbook_forms():
    generator = np.random.default_rng(1)
    truth = generator.integers(2, size=70)
    pair = {"first": noisy(truth, generator), "second": noisy(truth, generator, strength=0.7)}
    row = compare_all(truth, pair)[0]

    right = np.array([each.calls == truth for each in pair.values()])
    assert row["mcnemar_pvalue"] == pytest.approx(
        stats.binomtest((right[0] > right[1]).sum(), (right[0] != right[1]).sum()).pvalue
    )
    scores = np.array([each.probabilities[:, 1] for each in pair.values()])
    wins = (np.sign(scores[:, truth == 1, None] - scores[:, None, truth == 0]) + 1) / 2
    gaps = wins[0] - wins[1]
    variance = gaps.mean(axis=1).var(ddof=1) / gaps.shape[0] + gaps.mean(axis=0).var(ddof=1) / gaps.shape[1]
    assert row["delong_pvalue"] == pytest.approx(2 * stats.norm.sf(abs(gaps.mean()) / np.sqrt(variance)))


def test_degenerate_cohorts():
    sure = Prediction.most_probable(np.eye(2)[[0, 0, 1, 1]])
    perfect = measure(np.array([0, 0, 1, 1]), sure)
    assert perfect["auc"] == 1
    assert perfect["auc_low"] < 0.9
    assert np.isnan(auc_with_influence(np.ones(4, int), sure.probabilities, [1])[0])
    assert measure(np.ones(4, int), sure)["balanced_accuracy"] == 0.5
    same = compare_all(np.array([0, 0, 1, 1]), {"first": sure, "second": sure})[0]
    assert (same["mcnemar_pvalue"], same["delong_pvalue"]) == (1, 1)


def test_sure_samples_keep_their_order_in_the_auc_and_in_the_table():
    truth = np.arange(200) % 2
    log_odds = np.random.default_rng(1).normal(60 * truth, 50)
    prediction = Prediction.from_log_scores(np.column_stack([np.zeros(200), log_odds]))
    written = pd.read_csv(StringIO(table_text(pd.DataFrame({"probability": prediction.probabilities[:, 1]}))))
    expected = pytest.approx(metrics.roc_auc_score(truth, log_odds))
    assert measure(truth, prediction)["auc"] == expected
    assert metrics.roc_auc_score(truth, written["probability"]) == expected
    np.testing.assert_allclose(written["probability"], 1 / (1 + np.exp(-log_odds)), atol=1e-6)
