"""A model on simulated cohorts: new platforms, single samples, explanations and its file."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from eigenvote.classifiers.profiles import fit_examples, profiles_of
from numpy.testing import assert_allclose

from eigenvote import InputError, load_model
from eigenvote.evaluation.metrics import measure
from eigenvote.genes.choice import choose_genes
from eigenvote.model.explanation import module_contributions
from eigenvote.model.fitting import NETWORK, fit_classifier, fit_modules, fit_network, require_a_module
from eigenvote.model.model import Model
from eigenvote.model.model_file import save_model
from eigenvote.model.scoring import score_new, score_tests
from eigenvote.model.splits import class_order
from eigenvote.settings.schema import defaults, load_schema

NAMES = load_schema()["properties"]["classifiers"]["items"]["enum"]


def fit(cohort, protocol="robust", names=()):
    training = choose_genes(cohort, class_order(cohort, None), keep=0.5, most=1000)
    modules = fit_modules(training, defaults()["modules"], protocol=protocol, threads=1)
    features, examples = fit_examples(training, modules.labels, protocol=protocol)
    others = {
        name: fit_classifier(name, examples, seed=1, tnc=defaults()["tnc"])
        for name in names
        if name != NETWORK
    }
    return Model(features, {NETWORK: fit_network(examples, count=30, voters=3, seed=1, threads=1), **others})


def score(model, cohort, reference=None):
    return score_new(model, cohort, reference=reference, same_platform=False, least_overlap=0.02, fewest=10)


def figures(model, cohort, reference=None):
    truth = pd.Index(model.features.class_names).get_indexer(cohort.labels)
    return measure(truth, score(model, cohort, reference).predictions[NETWORK])


def with_genes(cohort, genes):
    return replace(cohort, values=cohort.values[genes], genes=cohort.genes[genes])


@pytest.fixture(scope="module")
def absolute(simulate_cohort):
    return fit(simulate_cohort(), names=NAMES)


@pytest.fixture(scope="module")
def relative(simulate_cohort):
    return fit(simulate_cohort(absolute=False))


@pytest.fixture(scope="module")
def new(simulate_cohort):
    cohort = simulate_cohort((60, 60), seed=1, platform=1)
    return with_genes(cohort, cohort.genes.index[::2])


def test_absolute_model_needs_no_reference_and_scores_each_sample_alone(absolute, new):
    assert figures(absolute, new)["balanced_accuracy"] > 0.9
    gappy = replace(new, values=new.values.mask(np.random.default_rng(0).random(new.values.shape) < 0.05))
    together = score(absolute, gappy)
    for rows in ([7], np.flatnonzero(new.labels == "a")):
        alone = score(absolute, gappy.subset(new.labels.index[rows]))
        pd.testing.assert_frame_equal(alone.details, together.details.iloc[rows])
        for name in NAMES:
            expected = together.predictions[name].probabilities[rows]
            assert_allclose(alone.predictions[name].probabilities, expected, atol=1e-9)


def test_absolute_model_ignores_any_rising_transform(absolute, new):
    bent = replace(new, values=np.exp(new.values / 3))
    assert_allclose(score(absolute, bent).eigengenes, score(absolute, new).eigengenes)


@pytest.mark.parametrize("case", ["relative model", "relative samples", "paper"])
def test_a_missing_reference_is_refused(case, absolute, relative, new, simulate_cohort):
    model = {"relative model": relative, "relative samples": absolute}.get(case) or fit(
        simulate_cohort(), "paper"
    )
    ratios = replace(new, values=new.values - new.values.mean(), absolute=False)
    with pytest.raises(InputError, match="--reference"):
        score(model, ratios if case == "relative samples" else new)


@pytest.mark.parametrize("sizes", [(90, 10), (50, 50), (10, 90)])
def test_the_reference_mix_is_estimated_and_hardly_matters(relative, new, simulate_cohort, sizes):
    reference = simulate_cohort(sizes, seed=2, platform=1)
    assert_allclose(score(relative, new, reference).adaptation.class_mix, np.divide(sizes, 100), atol=0.07)
    assert (
        figures(relative, new, reference)["balanced_accuracy"]
        > figures(relative, new, new)["accuracy"] - 0.05
    )


def test_a_one_class_reference_is_called_out_and_a_mixed_one_is_not(relative, new):
    for name in "ab":
        pure = new.subset(new.labels.index[new.labels == name])
        assert "one class only" in " ".join(score(relative, pure, pure).warnings())
    assert score(relative, new, new).warnings() == []


def test_a_reference_that_lacks_one_of_three_classes_is_called_out(simulate_cohort):
    model = fit(simulate_cohort((40, 40, 40), absolute=False))
    whole = simulate_cohort((60, 60, 60), seed=1, platform=1)
    part = whole.subset(whole.labels.index[whole.labels != "c"])
    assert score(model, part, part).adaptation.may_be_one_class
    assert not score(model, whole, whole).adaptation.may_be_one_class


def test_levels_that_look_like_ratios_need_no_reference(absolute, new):
    shifted = replace(new, values=new.values.sub(new.values.mean(axis=1), axis=0), absolute=False)
    assert_allclose(score(absolute, shifted).eigengenes, score(absolute, new).eigengenes)


def test_the_papers_projection_matches_the_training_spread(simulate_cohort, new):
    model = fit(simulate_cohort(), "paper")
    small = new.subset(new.labels.index[:20])
    assert_allclose(score(model, small, small).eigengenes.agg(["mean", "std"]).T, [[0, 1]], atol=1e-9)


def test_ready_made_eigengenes_are_taken_as_given_unless_centred_and_inflated(simulate_cohort):
    train, test = (
        replace(with_genes(cohort, cohort.genes.index[-8:]), holds_eigengenes=True)
        for cohort in (simulate_cohort(), simulate_cohort((10, 40), seed=1))
    )
    features, examples = fit_examples(choose_genes(train, ("a", "b"), keep=1, most=8), None, protocol="paper")
    model = Model(features, {NETWORK: fit_network(examples, count=5, voters=1, seed=1, threads=1)})
    inflated = replace(test, name="inflated", values=2.2 * (test.values - test.values.mean()))
    how = {test.name: "auto", "inflated": "auto"}
    scores = score_tests(model, train, [test, inflated], how=how, limits=defaults()["limits"])
    assert_allclose(scores[test.name].eigengenes, (test.values - train.values.mean()) / train.values.std())
    assert_allclose(scores["inflated"].eigengenes.std(), 1)


def test_only_a_part_of_the_training_matrix_goes_without_a_reference(relative, new):
    train = replace(new, source="archive arrays")
    tests = [replace(train, name="part"), replace(train, name="other", source="archive rnaseq")]
    scores = score_tests(
        relative, train, tests, how={"part": "auto", "other": "auto"}, limits=defaults()["limits"]
    )
    assert [each.adaptation is None for each in scores.values()] == [True, False]


def test_too_small_a_reference_or_overlap_is_refused(relative, absolute, new):
    with pytest.raises(InputError, match="min_reference"):
        score(relative, new, new.subset(new.labels.index[:5]))
    with pytest.raises(InputError, match="min_gene_overlap"):
        score(absolute, with_genes(new, ["G250", "G252"]))


@pytest.mark.parametrize("kind", ["absolute", "relative"])
def test_a_scrambled_sample_is_flagged_and_few_others(kind, new, request):
    values = new.values.copy()
    values.iloc[0] = np.random.default_rng(0).permutation(values.iloc[0])
    scores = score(
        request.getfixturevalue(kind), replace(new, values=values), new if kind == "relative" else None
    )
    assert scores.details["unusual"].iloc[0]
    assert scores.details["unusual"].sum() <= 3


def test_a_missing_module_is_marginalised_out(absolute, new):
    members = absolute.features.eigengenes.members
    lacking = with_genes(new, new.genes.index.difference(members.loc[members["module"] == "ME1", "gene"]))
    scores = score(absolute, lacking)
    assert scores.eigengenes["ME1"].isna().all()
    assert scores.coverage["ME1"] == 0
    assert not scores.details["drivers"].str.contains("ME1").any()
    assert figures(absolute, lacking)["auc"] > 0.9


def test_a_classifier_without_any_of_its_genes_says_that_it_guesses(absolute, new):
    lacking = with_genes(new, new.genes.index.difference(absolute.classifiers["tnc"].signature))
    scores = score(absolute, lacking)
    assert "tnc finds none of its genes in 120" in " ".join(scores.warnings())
    assert not scores.blind[NETWORK].any()


def test_drivers_add_up_to_the_networks_own_contributions(absolute, new):
    profiles = profiles_of(absolute.features, absolute.gene_values(new), None)
    by_module = module_contributions(absolute.features, absolute.network, profiles)
    assert_allclose(by_module.sum(axis=1), absolute.network.contributions(profiles).sum(axis=1))
    assert score(absolute, new).details["drivers"].str.match(r"\w+ [+-]\d+\.\d \(\d+% of genes\)").all()
    scores = score(absolute, new)
    starts = scores.details["drivers"].str.extract(r"start (\S+) against [ab]$")[0].astype(float)
    called = scores.predictions[NETWORK].probabilities.max(axis=1)
    assert_allclose(starts + by_module.sum(axis=1), np.log(called / (1 - called)), atol=0.051)


@pytest.mark.parametrize("protocol", ["robust", "paper"])
def test_three_classes(simulate_cohort, protocol):
    model = fit(simulate_cohort((40, 40, 30), absolute=False, effect=1.5), protocol, names=NAMES)
    cohort = simulate_cohort((20, 50, 30), seed=1, platform=1, effect=1.5)
    for prediction in score(model, cohort, cohort).predictions.values():
        assert_allclose(prediction.probabilities.sum(axis=1), 1)
    assert figures(model, cohort, cohort)["auc"] > (0.97 if protocol == "robust" else 0.7)


def test_labels_of_noise_give_modest_probabilities(simulate_cohort):
    model = fit(simulate_cohort(effect=0))
    assert figures(model, simulate_cohort((100, 100), seed=1, effect=0))["brier"] < 0.28


def test_module_settings_that_cannot_work_are_refused(simulate_cohort):
    training = choose_genes(simulate_cohort(), ("a", "b"), keep=0.5, most=1000)
    with pytest.raises(InputError, match=r"modules\.samples"):
        fit_modules(training, defaults()["modules"] | {"samples": "z"}, protocol="robust", threads=1)
    with pytest.raises(InputError, match="No module was found"):
        require_a_module(
            fit_modules(training, defaults()["modules"] | {"min_size": 140}, protocol="paper", threads=1)
        )


def test_an_automatic_power_that_leaves_no_module_gives_way_to_the_usual_one(simulate_cohort, monkeypatch):
    monkeypatch.setattr("eigenvote.modules.detection.choose_power", lambda *_, **__: (30, []))
    training = choose_genes(simulate_cohort(), ("a", "b"), keep=0.5, most=1000)
    modules = fit_modules(training, defaults()["modules"], protocol="paper", threads=1)
    assert modules.power == 6
    assert modules.labels.any()
    assert "power 30" in modules.notes[-1]


def test_a_saved_model_scores_the_same(absolute, new, tmp_path):
    save_model(absolute, tmp_path / "model")
    again = score(load_model(tmp_path / "model"), new)
    for name, prediction in score(absolute, new).predictions.items():
        assert_allclose(again.predictions[name].probabilities, prediction.probabilities, atol=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_damage_is_refused_or_harmless(relative, tmp_path, seed):
    save_model(relative, tmp_path / "model")
    whole = (tmp_path / "model").read_bytes()
    place = np.random.default_rng(seed).integers(len(whole))
    damaged = whole[:place] if seed < 4 else whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
    (tmp_path / "model").write_bytes(damaged)
    try:
        save_model(load_model(tmp_path / "model"), tmp_path / "again")
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert (tmp_path / "again").read_bytes() == whole


def test_a_newer_or_absent_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no model file"):
        load_model(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model", "w") as file:
        file.writestr("manifest.json", json.dumps({"format": "eigenvote-model", "version": 99}))
    with pytest.raises(InputError, match="Upgrade eigenvote"):
        load_model(tmp_path / "model")
