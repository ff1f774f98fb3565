"""One input has one answer: from a study, the command, a loaded model and the estimator."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from typer.testing import CliRunner

from eigenvote import EigengeneClassifier, InputError, load_model
from eigenvote.cli.main import app
from eigenvote.model.adaptation import Adapt
from eigenvote.model.calls import prediction_rows
from eigenvote.model.cohort_scores import score_test
from eigenvote.model.fitting import fit
from eigenvote.model.model_file import save_model
from eigenvote.model.training_set import gather_training
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort

pytestmark = pytest.mark.filterwarnings("ignore:.*(one class|nlike anything|no call|ithheld):UserWarning")


@pytest.fixture
def run_study(tmp_path, monkeypatch):
    """Write the cohorts as files, and take the steps of the workflow's scripts."""
    monkeypatch.chdir(tmp_path)

    def run(train, new, adapt, **settings):
        files = {}
        for name, cohort in {"train": train, "new": new}.items():
            cohort.values.T.to_csv(f"{name}.csv", index_label="gene")
            cohort.samples.to_csv(f"{name}_sheet.csv", index_label="sample")
            files[name] = {"expression": f"{name}.csv", "samples": f"{name}_sheet.csv", "label": "label"}
        study = Study.in_memory(
            train=files["train"],
            tests={"new": files["new"] | {"adapt": adapt}},
            classifiers=[NETWORK],
            **settings,
        )
        training = gather_training([read_cohort("train", study.train["train"], study, training=True)], study)
        model, _ = fit(training.cohorts, study, threads=1)
        save_model(model, "model.eigenvote")
        test = read_cohort("new", study.tests["new"], study, training=False)
        scores = score_test(model, test, Adapt(adapt), study.limits)
        run.adaptation = scores.adaptation
        return prediction_rows(scores, NETWORK, model.features.class_names)

    return run


def command(*flags):
    done = CliRunner().invoke(app, ["predict", "model.eigenvote", "new.csv", *flags], catch_exceptions=False)
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


@pytest.mark.parametrize("seed", range(8))
def test_every_interface_gives_the_same_probabilities(run_study, simulate_cohort, seed):
    draws = np.random.default_rng(seed)
    adapt, protocol = [("alone", "robust"), ("auto", "robust"), ("none", "robust"), ("auto", "paper")][
        seed % 4
    ]
    absolute = adapt == "alone" or bool(draws.integers(2))
    train = simulate_cohort(draws.integers(25, 50, 2), seed=seed, absolute=absolute)
    new = simulate_cohort(draws.integers(8, 25, 2), seed=99, platform=int(adapt != "none"), absolute=absolute)
    values = new.values.sample(frac=draws.uniform(0.6, 1), axis=1, random_state=seed)
    if seed >= 4 and adapt == "alone":
        # Levels centred in each sample look like log ratios, and still follow the training levels.
        values = values.sub(values.mean(axis=1), axis=0)
    networks = {"count": 10, "voters": 3}
    expected = run_study(train, replace(new, values=values), adapt, protocol=protocol, networks=networks)

    flags = {"alone": [], "auto": ["--reference", "new.csv"], "none": ["--same-platform"]}[adapt]
    loaded = load_model("model.eigenvote").predict(
        values, values if adapt == "auto" else None, same_platform=adapt == "none"
    )
    for table in (command(*flags), loaded):
        assert table["predicted"].tolist() == expected["predicted"].tolist()
        assert_allclose(table["probability"], expected["probability"], atol=1e-6)

    # The estimator has no `--same-platform`: with levels, it always scores by them.
    if adapt != "none" or not absolute:
        estimator = EigengeneClassifier(protocol=protocol, **networks).fit(train.values, train.labels)
        x = values.reindex(columns=train.values.columns)
        estimator = estimator.adapt(x) if adapt == "auto" else estimator
        assert_allclose(estimator.predict_proba(x)[:, 1], expected["probability"], atol=1e-6)


@pytest.mark.parametrize("adapt", ["none", "auto"])
def test_predict_removes_what_the_study_removed_and_refuses_without_the_sheet(
    run_study, simulate_cohort, adapt
):
    def at_two_sites(cohort):
        site = np.arange(len(cohort.values)) % 2
        shift = np.outer(site, np.random.default_rng(0).normal(0, 2, 300))
        return replace(cohort, values=cohort.values + shift, samples=cohort.samples.assign(site=site))

    train, new = at_two_sites(simulate_cohort()), at_two_sites(simulate_cohort((20, 20), seed=1))
    expected = run_study(train, new, adapt, remove={"batches": ["site"]})
    assert (expected["predicted"] == new.labels.to_numpy()).mean() > 0.9
    assert run_study.adaptation.platform == 0
    found = command(
        *["--same-platform"] if adapt == "none" else ["--reference", "new.csv"], "--samples", "new_sheet.csv"
    )
    assert_allclose(found["probability"], expected["probability"], atol=1e-6)
    loaded = load_model("model.eigenvote").predict(
        new.values,
        new.values if adapt == "auto" else None,
        samples=new.samples,
        same_platform=adapt == "none",
    )
    assert_allclose(loaded["probability"], expected["probability"], atol=1e-6)
    for flags in ([], ["--same-platform"]):
        with pytest.raises(InputError, match="--samples"):
            command(*flags)
