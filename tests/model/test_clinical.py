from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from typer.testing import CliRunner

from eigenvote import InputError, load_model
from eigenvote.cli.main import app
from eigenvote.cohorts.clinical_fields import ClinicalField, design
from eigenvote.evaluation.clinical_gain import clinical_gain_table
from eigenvote.evaluation.cross_validation import cross_validate
from eigenvote.evaluation.tables import comparisons_table, metrics_table
from eigenvote.model.cohort_scores import score_own
from eigenvote.model.fitting import fit
from eigenvote.model.model_file import save_model
from eigenvote.settings.study import Study
from eigenvote.study import clinical_checks
from eigenvote.study.reading import read_cohort

FIELDS = ["age", "grade"]


def settings(**more):
    quick = {"validation": {"folds": 3}, "networks": {"voters": 3}, "genes": {"max": 100}}
    study = Study.in_memory(**{"clinical": FIELDS, "classifiers": ["bayesian_network"]} | quick | more)
    return replace(study, comparators=[])


def with_fields(cohort, strength, seed=0):
    """An age and a grade that follow the class so strongly."""
    draws = np.random.default_rng(seed)
    age, grade = strength * (cohort.labels == "b").to_numpy() + draws.normal(size=(2, len(cohort.labels)))
    grades = np.array(["I", "II", "III"])[np.digitize(grade, [0, 1])]
    return replace(
        cohort, samples=cohort.samples.assign(age=(60 + 10 * age).round().astype(str), grade=grades)
    )


def gain(scores, fields=FIELDS):
    cohorts = {"unseen": scores}
    return clinical_gain_table(fields, cohorts, metrics_table(cohorts), comparisons_table(cohorts)).iloc[0]


def test_expression_of_noise_adds_nothing_to_good_fields(simulate_cohort):
    cohorts = (with_fields(simulate_cohort(seed=seed, effect=0), 1, seed + 10) for seed in range(3))
    found = pd.DataFrame([gain(cross_validate([cohort], settings())) for cohort in cohorts])
    assert not found["adds"].any()
    assert found["gain"].mean() == pytest.approx(0, abs=0.02)
    assert (found["fields_pvalue"] < 0.01).all()
    assert found["answer"].str.startswith("Expression is not shown to add to age").all()


def test_fields_of_noise_add_nothing_to_good_expression(simulate_cohort):
    found = gain(cross_validate([with_fields(simulate_cohort(effect=0.3), 0)], settings()))
    assert found["adds"]
    assert found["gain_low"] < found["with_clinical"] - found["clinical_only"] < found["gain_high"]
    assert found["fields_gain"] < 0.01
    assert found["clinical_only"] < 0.62


@pytest.mark.parametrize("outcome", ["survival", "continuous"])
def test_both_count_for_a_time_and_a_number(simulate_cohort, outcome):
    cohort, draws = with_fields(simulate_cohort((70, 70)), 0), np.random.default_rng(5)
    risk = 1.5 * (cohort.labels == "b") + cohort.samples["age"].astype(float) / 12
    if outcome == "survival":
        observed = pd.DataFrame({"time": draws.exponential(1, 140) / np.exp(risk - 5), "event": 1.0})
    else:
        observed = pd.DataFrame({"value": risk + draws.normal(0, 0.7, 140)})
    labels = pd.Series("event" if outcome == "survival" else "lower values", risk.index)
    cohort = replace(cohort, labels=labels, measures=observed)
    found = gain(cross_validate([cohort], settings(outcome=outcome)))
    assert found["adds"]
    assert found["with_clinical"] > max(found["clinical_only"], found["bayesian_network"]) + 0.03


def test_a_field_gets_no_credit_for_telling_cohorts_apart(simulate_cohort):
    cohorts = []
    for seed, (sizes, age) in enumerate([((85, 15), 45), ((15, 85), 75)]):
        cohort = simulate_cohort(sizes, seed=seed, effect=0)
        ages = np.random.default_rng(seed + 9).normal(age, 10, 100).round().astype(str)
        cohorts.append(replace(cohort, samples=cohort.samples.assign(age=ages)))
    effect = fit(cohorts, settings(clinical=["age"]))[0].classifiers["clinical_only"].effect
    # One regression over both would give about 0.2 and 0.8.
    assert effect.predict(np.array([[-1], [1]])).probabilities == pytest.approx(0.5, abs=0.15)


def test_fields_are_read_as_sheets_write_them():
    train = pd.DataFrame({"Age": ["40", ">80", "60", "NA"], "sex": ["F", "f ", "M", "m"]})
    fields = [ClinicalField.fit(train, name) for name in ("age", "sex")]
    new = pd.DataFrame({"AGE": ["60", "old", "999", None], "sex": ["m", "other", "unknown", "F"]})
    assert design(fields, new).tolist() == [[0, -0.5, 0.5], [0, 0, 0], [4, 0, 0], [0, 0.5, -0.5]]
    assert [field.unknown(new).dropna().tolist() for field in fields] == [["old"], ["other"]]


@pytest.fixture(scope="module")
def trained(simulate_cohort, tmp_path_factory):
    cohort = with_fields(simulate_cohort((60, 30), effect=0.3), 1)
    model, path = fit([cohort], settings(networks={"prior": "training"}))[0], tmp_path_factory.mktemp("model")
    save_model(model, path / "model")
    return cohort, model, path


def test_the_clinical_regression_is_scikit_learns(trained):
    cohort, model, _ = trained
    columns = design(model.clinical_fields, cohort.samples)
    expected = LogisticRegression(alpha=0.5, tol=1e-10).fit(columns, cohort.labels).predict_proba(columns)
    found = score_own(model, [cohort]).predictions["clinical_only"].probabilities
    assert found == pytest.approx(expected, abs=1e-3)


def test_a_cohort_without_the_fields_gives_no_answer(trained):
    cohort, model, _ = trained
    assert "cannot be told" in gain(score_own(model, [replace(cohort, samples=cohort.samples[[]])]))["answer"]
    partly = gain(score_own(model, [replace(cohort, samples=cohort.samples[["age"]])]))
    assert "Most of these samples lack grade" in partly["answer"]


@pytest.mark.filterwarnings("ignore:Unlike anything")
def test_predict_takes_the_fields_from_a_sheet(trained):
    cohort, model, folder = trained
    expected = score_own(model, [cohort]).predictions["with_clinical"].probabilities[:, 1]
    cohort.values.T.to_csv(folder / "x.tsv", sep="\t")
    cohort.samples[::-1].to_csv(folder / "sheet.tsv", sep="\t")
    given = [folder / "model", folder / "x.tsv", "--same-platform", "--samples", folder / "sheet.tsv"]
    for flags, column in ([], "probability_with_clinical"), (["--classifier=with_clinical"], "probability"):
        done = CliRunner().invoke(app, ["predict", *map(str, given), *flags, "-o", str(folder / "out.tsv")])
        assert done.exit_code == 0, done.output
        assert pd.read_csv(folder / "out.tsv", sep="\t")[column].tolist() == pytest.approx(expected, abs=1e-6)

    saved = load_model(folder / "model")
    assert "probability_with_clinical" not in saved.predict(cohort.values)
    with pytest.raises(InputError, match="--samples"):
        saved.predict(cohort.values, classifier="with_clinical")
    with pytest.warns(UserWarning, match="'grade' is not among the training categories"):
        calls = saved.predict(cohort.values, samples=cohort.samples.assign(grade="IV"))
    assert set(calls["missing_fields"]) == {"grade"}


@pytest.mark.parametrize(
    ("field", "message"),
    [("agee", "Did you mean 'age'"), ("label", "outcome itself"), ("id", "neither numbers")],
)
def test_unusable_fields_are_refused(trained, field, message):
    cohort = replace(trained[0], samples=trained[0].samples.assign(id=trained[0].samples.index))
    study = settings(clinical=[field], train={"expression": "x", "label": "label"})
    (problem,) = clinical_checks.problems([cohort], study)
    assert message in problem


def test_real_expression_adds_to_age_in_glioma_grade(shared_data):
    folder = shared_data / "transfers" / "glioma_grade" / "freije"
    train = {"expression": str(folder / "expression.tsv.gz"), "samples": str(folder / "samples.tsv")}
    study = settings(train=train | {"label": "label"}, clinical=["age", "sex"])
    cohort = read_cohort("train", study.train["train"], study, training=True)
    found = gain(cross_validate([cohort], study), study.clinical)
    assert 0.6 < found["clinical_only"] < found["with_clinical"] - 0.05
