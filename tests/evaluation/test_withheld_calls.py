import numpy as np
import pandas as pd
import pytest

from eigenvote.classifiers.interface import Prediction
from eigenvote.evaluation.tables import comparisons_table, metrics_table, predictions_table
from eigenvote.model.scoring import Scores
from eigenvote.platforms.causes import Cause


def scores_with(causes):
    """Six samples, of which only the first would be called wrongly."""
    positive = np.array([0.9, 0.1, 0.2, 0.7, 0.8, 0.6])
    details = pd.DataFrame({"withheld": list(map(str, causes))}, list("uvwxyz"))
    details[["unusual", "one_class_batch", "training_copy", "unseen_batch"]] = False
    details["coverage"] = 1.0
    prediction = Prediction.most_probable(np.c_[1 - positive, positive])
    predictions = dict.fromkeys(["pam", "tnc"], prediction.withholding(details["withheld"] != ""))
    blind = pd.DataFrame(False, details.index, list(predictions))
    return {"new": Scores(np.repeat([0, 1], 3), predictions, details, blind, details[[]], pd.Series())}


def test_a_withheld_sample_has_no_call_and_no_part_in_the_metrics():
    cohorts = scores_with([Cause.CONSTANT, *[""] * 5])
    row = predictions_table(cohorts, ["a", "b"]).iloc[0]
    assert row[["predicted", "probability", "probability_a", "probability_b"]].isna().all()
    assert row["withheld"] == "constant"
    found = metrics_table(cohorts).iloc[0]
    assert found[["n", "withheld", "accuracy", "auc"]].tolist() == [6, 1, 1, 1]
    assert cohorts["new"].warnings() == [f"No call for 1 of 6 samples (constant): u. {Cause.CONSTANT.advice}"]


@pytest.mark.parametrize(("cause", "auc"), [(Cause.OTHER_TISSUE, np.nan), (Cause.ONE_CLASS, 6 / 9)])
def test_a_cohort_without_any_call_keeps_its_row(cause, auc):
    cohorts = scores_with([cause] * 6)
    found = metrics_table(cohorts).iloc[0]
    assert found[["n", "withheld", "auc"]].tolist() == pytest.approx([6, 6, auc], nan_ok=True)
    assert found[["accuracy", "balanced_accuracy", "precision", "recall", "brier"]].isna().all()
    assert len(comparisons_table(cohorts)) == 2 * (cause == Cause.ONE_CLASS)


def test_two_classifiers_are_compared_on_the_samples_that_both_call():
    cohorts = scores_with([""] * 6)
    predictions = cohorts["new"].predictions
    predictions["pam"] = predictions["pam"].withholding(np.arange(6) > 2)
    assert comparisons_table(cohorts)["accuracy_difference"].tolist() == [0, 0]
