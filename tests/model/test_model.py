"""A model on simulated cohorts: new platforms, single samples and explanations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from eigenvote import InputError
from eigenvote.evaluation.metrics import measure
from eigenvote.model.adaptation import Adapt, NeedsReferenceError, adapt
from eigenvote.model.calls import prediction_rows
from eigenvote.model.projection import Basis
from eigenvote.model.scoring import score as score_adapted
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import DEFAULTS, Study

NAMES = Study.in_memory().classifiers


def score(model, cohort, reference=None, how=None):
    how = how or Adapt.of(reference, same_platform=False)
    return score_adapted(
        model, cohort, adapt(model, cohort, how, limits=DEFAULTS.limits, reference=reference)
    )


def figures(model, cohort, reference=None):
    scores = score(model, cohort, reference)
    return measure(scores.truth, scores.predictions[NETWORK])


def with_genes(cohort, genes):
    return replace(cohort, values=cohort.values[genes], genes=cohort.genes[genes])


@pytest.fixture(scope="module")
def absolute(simulate_cohort, fit_model):
    return fit_model(simulate_cohort(), classifiers=NAMES)


@pytest.fixture(scope="module")
def relative(simulate_cohort, fit_model):
    return fit_model(simulate_cohort(absolute=False))


@pytest.fixture(scope="module")
def paper(simulate_cohort, fit_model):
    return fit_model(simulate_cohort(), protocol="paper")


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
def test_a_missing_reference_is_refused(case, absolute, relative, paper, new):
    model = {"relative model": relative, "relative samples": absolute, "paper": paper}[case]
    ratios = replace(new, values=new.values - new.values.mean(), absolute=False)
    with pytest.raises(NeedsReferenceError):
        score(model, ratios if case == "relative samples" else new)


@pytest.mark.parametrize("sizes", [(90, 10), (50, 50), (10, 90)])
def test_the_reference_mix_is_estimated_and_hardly_matters(relative, new, simulate_cohort, sizes):
    reference = simulate_cohort(sizes, seed=2, platform=1)
    assert_allclose(
        score(relative, new, reference).adaptation.batch.class_mix, np.divide(sizes, 100), atol=0.07
    )
    assert (
        figures(relative, new, reference)["balanced_accuracy"]
        > figures(relative, new, new)["accuracy"] - 0.05
    )


def test_a_one_class_reference_is_called_out_and_a_mixed_one_is_not(relative, new):
    for name in "ab":
        pure = new.subset(new.labels.index[new.labels == name])
        assert "looks like one class" in " ".join(score(relative, pure, pure).warnings())
    assert score(relative, new, new).warnings() == []


def test_a_reference_that_lacks_one_of_three_classes_is_placed(simulate_cohort, fit_model):
    model = fit_model(simulate_cohort((40, 40, 40), absolute=False))
    whole = simulate_cohort((60, 60, 60), seed=1, platform=1)
    part = whole.subset(whole.labels.index[whole.labels != "c"])
    assert figures(model, part, part)["accuracy"] > 0.9
    assert not score(model, whole, whole).adaptation.batch.may_be_one_class


def test_levels_that_look_like_ratios_need_no_reference(absolute, new):
    shifted = replace(new, values=new.values.sub(new.values.mean(axis=1), axis=0), absolute=False)
    assert_allclose(score(absolute, shifted).eigengenes, score(absolute, new).eigengenes)


def test_the_papers_projection_matches_the_training_spread(paper, new):
    small = new.subset(new.labels.index[:20])
    assert_allclose(score(paper, small, small).eigengenes.agg(["mean", "std"]).T, [[0, 1]], atol=1e-9)


def test_under_the_papers_protocol_too_a_one_class_reference_is_called_out(paper, new):
    pure = new.subset(new.labels.index[new.labels == "a"])
    warnings = [
        prediction_rows(score(paper, each, each), NETWORK, ("a", "b"))["warning"] for each in (pure, new)
    ]
    assert warnings[0].str.contains("one class").all()
    assert (warnings[1] == "").all()


def test_ready_made_eigengenes_are_taken_as_given_unless_centred_and_inflated(simulate_cohort, fit_model):
    train, test = (
        replace(with_genes(cohort, cohort.genes.index[-8:]), holds_eigengenes=True)
        for cohort in (simulate_cohort(), simulate_cohort((10, 40), seed=1))
    )
    model = fit_model(train, protocol="paper")
    expected = (test.values - train.values.mean()) / train.values.std()
    assert_allclose(score(model, test, how=Adapt.AUTO).eigengenes, expected)
    inflated = replace(test, values=2.2 * (test.values - test.values.mean()))
    assert_allclose(score(model, inflated, how=Adapt.AUTO).eigengenes.std(), 1)


def test_only_a_part_of_the_training_matrix_goes_without_a_reference(simulate_cohort, fit_model, new):
    model = fit_model(replace(simulate_cohort(absolute=False), source="arrays"))
    found = [score(model, replace(new, source=source), how=Adapt.AUTO) for source in ("arrays", "rnaseq")]
    assert [scores.adaptation.basis for scores in found] == [Basis.TRAINING, Basis.REFERENCE]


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
    assert not scores.details["drivers"].str.contains("ME1 ").any()
    assert figures(absolute, lacking)["auc"] > 0.9


def test_a_classifier_without_any_of_its_genes_says_that_it_guesses(absolute, new):
    lacking = with_genes(new, new.genes.index.difference(absolute.classifiers["tnc"].signature))
    scores = score(absolute, lacking)
    assert "tnc finds none of its genes in 120" in " ".join(scores.warnings())
    assert not scores.blind[NETWORK].any()


@pytest.mark.parametrize("protocol", ["robust", "paper"])
def test_three_classes(simulate_cohort, fit_model, protocol):
    train = simulate_cohort((40, 40, 30), absolute=False, effect=1.5)
    model = fit_model(train, protocol=protocol, classifiers=NAMES)
    cohort = simulate_cohort((20, 50, 30), seed=1, platform=1, effect=1.5)
    for prediction in score(model, cohort, cohort).predictions.values():
        assert_allclose(prediction.probabilities.sum(axis=1), 1)
    assert figures(model, cohort, cohort)["auc"] > (0.97 if protocol == "robust" else 0.7)


def test_labels_of_noise_give_modest_probabilities(simulate_cohort, fit_model):
    model = fit_model(simulate_cohort(effect=0))
    assert figures(model, simulate_cohort((100, 100), seed=1, effect=0))["brier"] < 0.28
