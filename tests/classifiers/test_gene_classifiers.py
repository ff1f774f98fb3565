"""The transcriptional network classifier and its comparators, on simulated genes."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.pam import fit_pam
from eigenvote.classifiers.pca_lda import fit_pca_lda
from eigenvote.classifiers.tnc import fit_tnc
from eigenvote.classifiers.tuning_folds import tuning_folds
from eigenvote.classifiers.weighted_voting import fit_weighted_voting
from eigenvote.errors import InputError

FITS = {
    "tnc": fit_tnc,
    "literal": partial(fit_tnc, model="literal"),
    "pam": fit_pam,
    "pca_lda": fit_pca_lda,
    "weighted_voting": fit_weighted_voting,
}
every_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


def profiles(genes):
    frame = pd.DataFrame(genes).add_prefix("G")
    return Profiles(frame, frame.iloc[:, :0])


def standardised(genes, classes):
    return Examples(profiles((genes - genes.mean(axis=0)) / genes.std(axis=0, ddof=1)), classes)


def simulate(*, samples=90, count=150, class_count=2, effect=1.0):
    """Training samples, and 300 more. The first 60 genes follow the class, and share a factor."""
    random = np.random.default_rng(1)
    classes = np.arange(samples + 300) % class_count
    genes = random.normal(size=(len(classes), count))
    genes[:, :60] += effect * random.normal(size=(class_count, 60))[classes]
    genes[:, :60] += 0.7 * random.normal(size=(len(classes), 1))
    genes = (genes - genes[:samples].mean(axis=0)) / genes[:samples].std(axis=0, ddof=1)
    everyone = Examples(profiles(genes), classes)
    return everyone.take(np.arange(samples)), everyone.take(np.arange(samples, len(classes)))


def with_holes(examples, share):
    genes = examples.profiles.genes.to_numpy()
    holes = np.random.default_rng(2).random(genes.shape) < share
    return replace(examples, profiles=profiles(np.where(holes, np.nan, genes)))


def accuracy(classifier, examples):
    return (classifier.predict(examples.profiles).calls == examples.classes).mean()


def arc_set(network):
    return set(network.arcs.itertuples(index=False, name=None))


@every_fit
@pytest.mark.parametrize("class_count", [2, 4])
def test_learns_with_missing_values_and_survives_saving(fit, class_count, reopened):
    training, test = simulate(class_count=class_count)
    classifier = fit(with_holes(training, 0.02), seed=1)
    assert accuracy(classifier, test) > 0.85

    holed = with_holes(test, 0.3).profiles
    together = classifier.predict(holed).probabilities
    alone = reopened(classifier).predict(holed.take(np.array([5]))).probabilities
    assert alone[0] == pytest.approx(together[5])
    assert together.sum(axis=1) == pytest.approx(1)


@every_fit
def test_reads_its_signature_alone(fit):
    training, test = simulate()
    classifier = fit(training, seed=1)
    only = replace(test.profiles, genes=test.profiles.genes[list(classifier.signature)[::-1]])
    assert (classifier.predict(only).probabilities == classifier.predict(test.profiles).probabilities).all()


@every_fit
def test_a_sample_without_genes_gets_the_class_shares(fit):
    training, test = simulate()
    nothing = with_holes(test, 1).profiles
    assert fit(training, seed=1).predict(nothing).probabilities == pytest.approx(0.5)


@every_fit
@pytest.mark.parametrize(
    "case",
    ["constant", "duplicates", "perfect", "one gene", "empty gene", "lone sample", "one patient", "tiny"],
)
def test_degenerate_input_gives_probabilities(fit, case):
    training, _ = simulate(samples=4 if case == "tiny" else 20)
    genes, classes = training.profiles.genes.to_numpy(), training.classes
    genes = {
        "constant": genes * 0,
        "duplicates": np.tile(genes[:, :10], 4),
        "perfect": np.column_stack([2.0 * classes - 1, 1 - 2.0 * classes, genes]),
        "one gene": genes[:, :1],
        "empty gene": np.column_stack([genes[:, 0] * np.nan, np.where(classes, np.nan, genes[:, 1]), genes]),
    }.get(case, genes)
    classes = np.append(classes[:-1], 2) if case == "lone sample" else classes
    examples = Examples(profiles(genes), classes, np.zeros(20) if case == "one patient" else None)
    classifier = fit(examples, seed=1)
    assert classifier.predict(examples.profiles).probabilities.sum(axis=1) == pytest.approx(1)
    if case in ("perfect", "duplicates", "empty gene"):
        assert accuracy(classifier, examples) >= 0.9


def test_inner_folds_keep_patients_whole_and_forget_the_held_out():
    training = replace(with_holes(simulate()[0], 0.1), patients=np.arange(90) // 3)
    folds = tuning_folds(training, 1)[1]
    assert (sum(fold.held_out for fold in folds) == 1).all()
    for fold in folds:
        assert not set(training.patients[fold.held_out]) & set(training.patients[~fold.held_out])
        rest = training.profiles.genes[~fold.held_out].groupby(training.classes[~fold.held_out])
        assert fold.moments.means == pytest.approx(rest.mean().to_numpy())
        assert fold.moments.scatter == pytest.approx((rest.var(ddof=0) * rest.count()).to_numpy())


@pytest.mark.parametrize("model", ["literal", "augmented"])
def test_tnc_recovers_a_planted_tree(model):
    random = np.random.default_rng(1)
    classes = np.arange(2000) % 2
    genes = random.normal(size=(2000, 40))
    parents = {3: 0, 4: 0, 5: 1, 6: 3, 7: 3, 8: 5, 9: 2, 10: 9, 11: 8}
    children = [0, 1, 2, 8] if model == "augmented" else [0, 1, 2]
    genes[:, children] += 1.5 * classes[:, None]
    for gene, parent in parents.items():
        genes[:, gene] += 0.9 * genes[:, parent]

    network = fit_tnc(standardised(genes, classes), model=model, seed=1)
    assert network.passed == 12
    assert arc_set(network) == {("Effect", f"G{gene}") for gene in children} | {
        (f"G{parent}", f"G{gene}") for gene, parent in parents.items()
    }
    assert set(network.signature) == {"G0", "G1", "G2"} | ({"G5", "G8"} if model == "augmented" else set())


def test_tnc_posterior_is_that_of_every_gene_in_its_network():
    training, test = simulate(samples=91)
    network = fit_tnc(training, network_genes=150, seed=1)
    learned, new = training.profiles.genes, test.profiles.genes
    logs = np.tile(np.log(np.bincount(training.classes)), (len(new), 1))
    for gene, sources in network.arcs.groupby("target")["source"]:
        # A gene that does not depend on the phenotype has the same density in every class.
        if "Effect" in sources.to_numpy():
            family = [gene, *sources[sources != "Effect"]]
            means = learned[family].groupby(training.classes).mean().to_numpy()
            residuals = learned[family].to_numpy() - means[training.classes]
            slopes = np.append(1, -network.coupling * np.linalg.lstsq(residuals[:, 1:], residuals[:, 0])[0])
            misses = (new[family].to_numpy()[:, None] - means) @ slopes
            logs -= misses**2 / (2 * (residuals @ slopes).var())
    assert network.arcs["target"].nunique() == network.passed > len(network.signature)
    posterior = network.predict(test.profiles).probabilities
    assert posterior == pytest.approx(softmax(logs, axis=1), abs=1e-6)
    assert np.log(posterior) == pytest.approx(
        np.log(Prediction.from_log_scores(logs).probabilities), abs=1e-4
    )


def test_tnc_integrates_missing_genes_out():
    training, test = simulate(effect=0.4)
    network = fit_tnc(training, max_genes=6, seed=1)
    sample = test.profiles.genes.iloc[:1].assign(**{network.signature[0]: np.nan})
    grid = np.tile(sample[list(network.signature)], (400, 1))
    grid[:, 0] = np.linspace(-10, 10, 400)
    masses = np.array(
        [multivariate_normal(mean, network.covariance).pdf(grid).sum() for mean in network.means]
    )
    posterior = network.predict(replace(test.profiles, genes=sample)).probabilities[0]
    assert posterior == pytest.approx(masses / masses.sum())


@pytest.mark.parametrize("model", ["literal", "augmented"])
@pytest.mark.parametrize("max_genes", [1, 5])
def test_tnc_bounds_its_signature_and_its_arcs(model, max_genes):
    classes = np.arange(400) % 2
    examples = standardised(np.random.default_rng(1).normal(size=(400, 30)) + classes[:, None], classes)
    network = fit_tnc(examples, model=model, max_genes=max_genes, network_genes=12, seed=1)
    assert len(network.signature) == max_genes
    assert network.arcs["target"].nunique() == 12
    assert set(network.arcs["source"]) <= {"Effect", *network.arcs["target"]}


def test_tnc_keeps_whole_slopes_where_a_difference_of_genes_tells_the_class():
    random = np.random.default_rng(1)
    classes = np.arange(400) % 2
    genes = random.normal(0, 0.2, (400, 2)) + random.normal(size=(400, 1)) + np.outer(classes, [0.6, 1.8])
    examples = standardised(genes, classes)
    network = fit_tnc(examples, seed=1)
    assert network.coupling == 1
    assert accuracy(network, examples) > 0.95


def test_tnc_leaves_room_for_classes_that_differ_less():
    classes = np.arange(300) % 3
    genes = np.random.default_rng(1).normal(size=(300, 220))
    genes[classes == 0, :200] += 4
    genes[classes == 1, 200:] += 1.5
    examples = standardised(genes, classes)
    assert accuracy(fit_tnc(examples.take(np.arange(150)), seed=1), examples.take(np.arange(150, 300))) > 0.95


def test_tnc_says_when_no_gene_passes():
    classes = np.arange(200) % 2
    network = fit_tnc(standardised(np.random.default_rng(1).normal(size=(200, 3)), classes), seed=1)
    assert (network.passed, len(network.signature)) == (0, 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"model": "litteral"}, "Did you mean 'literal'"), ({"max_genes": 0}, "at least 1")],
)
def test_tnc_refuses_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        fit_tnc(simulate()[0], **settings, seed=1)


def test_pam_centroids_and_posterior_follow_scikit_learns_centroids():
    training, test = simulate(samples=91, class_count=3)
    pam = fit_pam(training, seed=1)
    reference = NearestCentroid(shrink_threshold=pam.threshold).fit(training.profiles.genes, training.classes)
    used = np.ptp(reference.centroids_, axis=0) > 0
    assert pam.signature == tuple(training.profiles.genes.columns[used])
    assert 0 < used.sum() < 60

    scales = reference.within_class_std_dev_ + np.median(reference.within_class_std_dev_)
    holed = with_holes(test, 0.3).profiles
    distances = np.nansum(((holed.genes.to_numpy()[:, None] - reference.centroids_) / scales) ** 2, axis=2)
    expected = softmax(np.log(np.bincount(training.classes)) - distances / 2, axis=1)
    assert pam.predict(holed).probabilities == pytest.approx(expected)


@pytest.mark.parametrize("count", [60, 150])
def test_pca_lda_agrees_with_scikit_learn(count):
    training, test = simulate(samples=91, count=count, class_count=3, effect=0.4)
    classifier = fit_pca_lda(training, seed=1)
    components = PCA(classifier.axes.shape[1], svd_solver="full").fit(training.profiles.genes)
    reference = LinearDiscriminantAnalysis(solver="lsqr")
    reference.fit(components.transform(training.profiles.genes), training.classes)
    # scikit-learn divides the pooled scatter by the samples, not by the degrees of freedom.
    priors = np.log(reference.priors_)
    scores = (reference.decision_function(components.transform(test.profiles.genes)) - priors) * 88 / 91
    expected = softmax(scores + priors, axis=1)
    assert classifier.predict(test.profiles).probabilities == pytest.approx(expected, abs=1e-4)


def test_pca_lda_gives_missing_genes_their_conditional_mean():
    training, test = simulate(count=60, class_count=3)
    classifier = fit_pca_lda(training, seed=1)
    covariance = PCA(classifier.axes.shape[1]).fit(training.profiles.genes).get_covariance()
    genes = test.profiles.genes.to_numpy().copy()
    genes[:, 20:] = genes[:, :20] @ np.linalg.solve(covariance[:20, :20], covariance[:20, 20:])
    assert classifier.project(np.where(np.arange(60) < 20, genes, np.nan)) == pytest.approx(
        genes @ classifier.axes
    )


def test_weighted_voting_is_golubs_vote():
    training, test = simulate(samples=91, effect=0.3)
    classifier = fit_weighted_voting(training, seed=1)
    by_class = training.profiles.genes.groupby(training.classes)
    weights = by_class.mean().diff().iloc[1] / by_class.std().sum()
    assert set(classifier.signature) == set(weights.abs().nlargest(len(classifier.signature)).index)

    holed = with_holes(test, 0.3).profiles
    votes = (weights * (holed.genes - by_class.mean().mean()))[list(classifier.signature)]
    assert (classifier.predict(holed).calls == (votes.sum(axis=1) > 0)).all()
