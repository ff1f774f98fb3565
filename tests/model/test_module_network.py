"""The robust network on simulated cohorts: its explanation, calibration, priors and several cohorts."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal

from eigenvote import InputError
from eigenvote.evaluation.metrics import measure
from eigenvote.evaluation.network_tables import module_effects
from eigenvote.model.calls import prediction_rows
from eigenvote.model.cohort_scores import score_own
from eigenvote.model.fitting import fit, fit_features, fit_genes
from eigenvote.model.network_file import write_network
from eigenvote.model.outcomes.registry import study_outcome
from eigenvote.model.panel import cut_panels
from eigenvote.platforms.causes import Cause
from eigenvote.platforms.normalisation import normalise
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study


def rows_of(model, scores):
    return prediction_rows(scores, NETWORK, model.features.class_names)


def figures(scores):
    return measure(scores.truth, scores.predictions[NETWORK])


def only(cohort, name):
    return cohort.subset(cohort.labels.index[cohort.labels == name])


def shuffled(cohort, seed):
    labels = np.random.default_rng(seed).permutation(cohort.labels.to_numpy())
    return replace(cohort, labels=pd.Series(labels, cohort.labels.index))


@pytest.fixture(scope="module", params=[(60, 30), (40, 30, 20)], ids=["two classes", "three"])
def sizes(request):
    return request.param


@pytest.fixture(scope="module")
def model(simulate_cohort, fit_model, sizes):
    return fit_model(simulate_cohort(sizes, effect=0.6))


@pytest.mark.parametrize("with_reference", [False, True])
def test_contributions_and_baseline_add_up_to_the_score(
    model, simulate_cohort, score_new, sizes, with_reference
):
    new = simulate_cohort(sizes, seed=1, platform=1, effect=0.6)
    new = replace(new, values=new.values.mask(np.random.default_rng(0).random(new.values.shape) < 0.1))
    scores = score_new(model, new, new if with_reference else None)
    rows, why = rows_of(model, scores), scores.explanation
    assert_allclose(why.contributions.sum(axis=1) + why.baselines, rows["score"], atol=1e-9)
    if len(sizes) == 2:
        assert rows.sort_values("score")["probability"].is_monotonic_increasing


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_pgmpy_gives_the_score_from_the_exported_network_alone(
    model, simulate_cohort, score_new, sizes, tmp_path
):
    from pgmpy.factors.continuous import LinearGaussianCPD
    from pgmpy.models import LinearGaussianBayesianNetwork

    write_network(model, tmp_path / "network.json")
    exported = json.loads((tmp_path / "network.json").read_text())
    new = simulate_cohort(sizes, seed=1, effect=0.6)

    (platform,) = exported["platforms"].values()
    scale = pd.DataFrame(platform).set_index("genes")
    values = normalise(new.values[scale.index].to_numpy(), *scale[["level", "deviation"]].to_numpy().T)
    z_scores = (pd.DataFrame(values, columns=scale.index) - scale["centre"]) / scale["spread"] - scale[
        "shift"
    ]
    z_scores = z_scores.clip(-exported["z_limit"], exported["z_limit"])
    nodes = pd.DataFrame(
        {
            name: z_scores[list(node["weights"])] @ pd.Series(node["weights"])
            for name, node in exported["nodes"].items()
        }
    )
    likelihoods = []
    for name in exported["classes"]:
        network = LinearGaussianBayesianNetwork()
        network.add_nodes_from(nodes)
        for child, node in exported["nodes"].items():
            network.add_edges_from((parent, child) for parent in node["parents"])
            betas = [node["intercepts"][name], *node["parents"].values()]
            network.add_cpds(
                LinearGaussianCPD(child, betas, np.sqrt(node["variance"]), list(node["parents"]))
            )
        likelihoods.append([network.log_likelihood(nodes.iloc[[row]]) for row in range(5)])
    likelihoods = np.transpose(likelihoods)

    rows = rows_of(model, score_new(model, new, same_platform=True))[:5]
    compared = likelihoods if len(sizes) == 2 else np.sort(likelihoods)
    assert_allclose(compared[:, -1] - compared[:, -2], rows["score"], atol=1e-5)
    slope, prior = exported["calibration"]["slope"], list(exported["calibration"]["prior"].values())
    expected = softmax(slope * likelihoods + np.log(prior), axis=1)
    assert_allclose(rows.filter(like="probability_"), expected, atol=1e-5)


def test_the_gaussian_scores_are_those_of_its_joint_density(model):
    gaussian = model.network.gaussian
    weights = np.zeros((len(gaussian.variances),) * 2)
    weights[*gaussian.arcs.T] = gaussian.coefficients
    paths = np.linalg.inv(np.eye(len(weights)) - weights)
    nodes = np.random.default_rng(0).normal(size=(4, len(weights)))
    covariance = paths.T * gaussian.variances @ paths
    joint = np.transpose(
        [multivariate_normal(own @ paths, covariance).logpdf(nodes) for own in gaussian.offsets]
    )
    assert_allclose(gaussian.scores(nodes), joint - joint.mean(axis=1, keepdims=True), atol=1e-9)


def test_every_node_is_a_coherent_module_or_a_single_gene(model, simulate_cohort, sizes):
    cohort, members = simulate_cohort(sizes, effect=0.6), model.features.projection.signature.members
    residuals = cohort.values - cohort.values.groupby(cohort.labels).transform("mean")

    def coherence(genes):
        return residuals[genes].corr().abs().to_numpy()[np.triu_indices(len(genes), 1)].mean()

    modules = [genes for genes in members.groupby("module")["gene"].unique() if len(genes) > 1]
    assert min(map(coherence, modules)) > coherence(members["gene"].unique())
    assert set(members["module"]) <= set(model.features.eigengenes.names)
    assert model.network.modules["share"].sum() == pytest.approx(1)


def test_labels_of_noise_give_no_sure_call_and_no_driver(simulate_cohort, fit_model, score_new):
    new, sure, named = simulate_cohort(seed=1), [], []
    for seed in range(8):
        # Each gene has three probes, so that the choice of probes could leak too.
        cohort = shuffled(simulate_cohort((25, 15)), seed)
        cohort = replace(cohort, genes=pd.Series([f"G{n % 100}" for n in range(300)], cohort.genes.index))
        model = fit_model(cohort, genes={"keep": 0.1})
        rows = rows_of(model, score_new(model, replace(new, genes=cohort.genes), same_platform=True))
        sure.append(((rows["probability"] - 0.5).abs() >= 0.3).mean())
        named.append((rows["drivers"] != "").any())
        assert named[-1] == model.network.has_signal
    assert np.mean(sure) <= 0.02
    assert sum(named) <= 1


def test_a_panel_of_noise_gives_no_sure_call(simulate_cohort, score_new):
    cohorts, study = [simulate_cohort((20, 20), effect=0)], Study.in_memory(classifiers=[NETWORK])
    training = fit_genes(cohorts, study_outcome(cohorts, study), study)
    panels = dict(cut_panels(training, fit_features(training, study, threads=1), study, genes=10, threads=1))
    scores = score_new(panels[10], simulate_cohort(seed=1, effect=0), same_platform=True)
    assert scores.predictions[NETWORK].probabilities.max() < 0.8


@pytest.mark.parametrize(
    ("prior", "odds", "name"), [("training", 0.25, "training"), ({"b": 0.1}, 1 / 9, "a 0.9, b 0.1")]
)
def test_a_prior_moves_the_odds_and_is_named(simulate_cohort, fit_model, score_new, prior, odds, name):
    train, new = simulate_cohort((64, 16), effect=0.3), simulate_cohort(seed=1, effect=0.3)
    equal, other = (
        rows_of(model, score_new(model, new))
        for model in (fit_model(train, networks={}), fit_model(train, networks={"prior": prior}))
    )
    assert_allclose(
        other.eval("probability_b / probability_a"), odds * equal.eval("probability_b / probability_a")
    )
    assert_allclose(other["score"], equal["score"])
    assert (set(equal["prior"]), set(other["prior"])) == ({"equal"}, {name})
    assert 0.35 < (equal["predicted"] == "b").mean() < 0.65


@pytest.mark.parametrize("prior", [{"a": 0.5, "b": 0.9}, {"c": 0.5}])
def test_impossible_prevalences_are_refused(simulate_cohort, fit_model, prior):
    with pytest.raises(InputError, match=r"networks\.prior"):
        fit_model(simulate_cohort((12, 12)), networks={"prior": prior})


@pytest.mark.parametrize("absolute", [True, False])
def test_a_batch_of_one_class_is_never_split(simulate_cohort, fit_model, score_new, absolute):
    model, whole = fit_model(simulate_cohort(absolute=absolute)), simulate_cohort(seed=1, platform=1)
    for name in "ab":
        batch = only(whole, name)
        rows = rows_of(model, score_new(model, batch, batch))
        assert rows["score"].nunique() == len(rows)
        if absolute:
            assert (rows["predicted"] == name).mean() > 0.95
        else:
            assert rows[["predicted", "probability"]].isna().all(axis=None)
            assert set(rows["withheld"]) == {Cause.ONE_CLASS}
    assert figures(score_new(model, whole, whole))["withheld"] == 0


def test_genes_that_fail_on_a_platform_lose_their_weight(model, simulate_cohort, score_new, sizes):
    new, genes = simulate_cohort(sizes, seed=1, effect=0.6), model.features.projection.signature.genes
    failed = genes[:20:2]
    new.values[failed] = np.random.default_rng(0).permuted(new.values[failed].to_numpy(), axis=0)
    reliability = pd.Series(score_new(model, new, new).adaptation.batch.reliability, genes)
    assert reliability[failed].mean() < 0.6 * reliability[genes[1:20:2]].mean()


@pytest.fixture(scope="module")
def several(simulate_cohort):
    """Opposite class mixes on different platforms; one cohort has a third of the genes, and one class."""
    first, second = (
        simulate_cohort((60, 15), effect=0.5),
        simulate_cohort((15, 60), seed=1, platform=1, effect=0.5),
    )
    third = only(simulate_cohort(seed=2, platform=2, absolute=False, effect=0.5), "a")
    return first, second, replace(third, values=third.values.iloc[:, ::3], genes=third.genes[::3])


def test_several_cohorts_are_calibrated_on_each_other(several, simulate_cohort, score_new):
    model, fitted = fit(several, Study.in_memory(classifiers=[NETWORK]), threads=1)
    new = simulate_cohort(seed=3, platform=3, effect=0.5)
    assert model.network.calibrated_on == "cohorts"
    assert len(model.features.probes) == 300
    assert min(figures(score_new(model, new, batch))["balanced_accuracy"] for batch in (None, new)) > 0.85
    effects = module_effects(model, fitted.examples).set_index("module").loc[model.network.modules.index[0]]
    assert effects["cohort"].tolist() == ["cohort0", "cohort1"]
    assert (effects["low"] > 0).all()


def test_a_specimen_in_two_cohorts_is_never_both_learned_and_held_out(simulate_cohort, fit_model):
    first = simulate_cohort((30, 30), effect=0)
    other, shared = simulate_cohort((15, 15), seed=1, effect=0), first.subset(first.labels.index[:20])
    second = replace(
        other,
        **{
            part: pd.concat([vars(other)[part], vars(shared)[part]])
            for part in ("values", "samples", "labels")
        },
    )
    assert fit_model(first, second).network.held_out_auc < 0.68


def test_a_cohorts_class_mix_is_not_learned(several, simulate_cohort, fit_model):
    areas = []
    for seed in range(4):
        model = fit_model(*(shuffled(cohort, seed) for cohort in several[:2]))
        unseen = [
            replace(
                simulate_cohort(sizes, seed=9 + platform, platform=platform, effect=0),
                name=f"cohort{platform}",
            )
            for platform, sizes in enumerate([(120, 30), (30, 120)])
        ]
        areas.append(figures(score_own(model, unseen))["auc"])
    # Calling each cohort by its commoner class would give 0.8.
    assert abs(np.mean(areas) - 0.5) < 0.08


@pytest.mark.parametrize(("source", "least"), [("vdx", 0.981), ("metabric_discovery", 0.977)])
def test_er_status_carries_over_to_rna_seq(real_cohort, fit_model, score_new, source, least):
    model, test = fit_model(real_cohort(source), genes={}, networks={}), real_cohort("scanb")
    found = figures(score_new(model, test, test))
    assert found["auc"] >= least
    assert found["balanced_accuracy"] > 0.92
