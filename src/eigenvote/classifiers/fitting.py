"""The learned stages after the choice of genes: jobs in the workflow, and steps in the estimators."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from eigenvote.classifiers.interface import Classifier, Examples, Network
from eigenvote.cohorts.labels import class_code
from eigenvote.errors import InputError
from eigenvote.genes.choice import Training
from eigenvote.io.words import Word
from eigenvote.modules.result import Modules
from eigenvote.modules.screening import FEWEST_FOR_MODULES

ALL_SAMPLES = "all"
NETWORK = "bayesian_network"
TOO_FEW_SELECTED = "Too few genes were selected for a module, so the best-ranked genes took their place."


def fit_modules(
    training: Training, settings: dict[str, Any], *, protocol: str, threads: int | None
) -> Modules | None:
    """Modules of the kept genes under a study's `modules` settings; None for ready-made eigengenes."""
    if training.holds_eigengenes:
        return None
    from eigenvote.modules.detection import find_modules
    from eigenvote.modules.power import usual_power

    options = dict(settings)
    values = module_samples(training, options.pop("samples", None), protocol)
    power = options.pop("power")
    # A study's genes.max is the limit here, and has been applied.
    options["max_genes"] = sys.maxsize
    modules = find_modules(values, None if power == "auto" else power, threads=threads, **options)
    usual = usual_power(samples=len(values), network=options["network"])
    if power != "auto" or modules.labels.any() or modules.power <= usual:
        return modules
    # Genes filtered by p-value may look scale-free only at a power that leaves nothing connected.
    again = find_modules(values, usual, threads=threads, **options)
    note = (
        f"No module was found at power {modules.power}, the first that fits, so the usual {usual} was used."
    )
    return replace(again, power_fits=modules.power_fits, notes=(*again.notes, note))


def keep_selected(
    training: Training, selected: pd.Series, *, most: int, min_size: int
) -> tuple[Training, tuple[str, ...]]:
    """Keep the genes selected over a network, or the best ones and a note if those cannot fill a module."""
    genes = training.genes.index.intersection(selected.index[selected], sort=False)[:most]
    if len(genes) < max(FEWEST_FOR_MODULES, min_size):
        return training, (TOO_FEW_SELECTED,)
    return training.keeping(genes), ()


def require_a_module(modules: Modules) -> None:
    if not modules.labels.any():
        raise InputError(
            f"No module was found among the {len(modules.labels)} kept genes at power {modules.power}. "
            "Lower modules.power or modules.min_size, or raise genes.keep."
        )


def module_samples(training: Training, chosen: Word | None, protocol: str) -> pd.DataFrame:
    values = training.values[training.kept]
    if chosen is None:
        return (
            values[training.classes == 1]
            if protocol == "paper" and len(training.class_names) == 2
            else values
        )
    if chosen == ALL_SAMPLES and chosen not in training.class_names:
        return values
    return values[training.classes == class_code(chosen, training.class_names, setting="modules.samples")]


def fit_network(
    examples: Examples, *, count: int, voters: int, prior: str = "training", seed: int, threads: int | None
) -> Network:
    """The robust vote where the examples have marker eigengenes, and otherwise the paper's."""
    from eigenvote.classifiers import gaussian_vote, vote

    if examples.cross_fitted is None:
        return vote.fit_vote(examples, count=count, voters=voters, seed=seed, threads=threads)
    return gaussian_vote.fit_gaussian_vote(
        examples, examples.cross_fitted, count=count, voters=voters, prior=prior, seed=seed, threads=threads
    )


def fit_classifier(name: str, examples: Examples, *, seed: int, tnc: dict[str, Any]) -> Classifier:
    """Any classifier but the network, by its name in a study."""
    from eigenvote.classifiers import logistic, pam, pca_lda, svm, tree, weighted_voting
    from eigenvote.classifiers.tnc import fit_tnc

    fits: dict[str, Callable[[], Classifier]] = {
        "svm_radial": lambda: svm.fit_svm(examples, kernel="radial"),
        "svm_linear": lambda: svm.fit_svm(examples, kernel="linear"),
        "svm_polynomial": lambda: svm.fit_svm(examples, kernel="polynomial"),
        "svm_top33": lambda: svm.fit_svm(examples, kernel="radial", top_genes=33),
        "svm_top600": lambda: svm.fit_svm(examples, kernel="radial", top_genes=600),
        "logistic": lambda: logistic.fit_logistic(examples),
        "decision_tree": lambda: tree.fit_tree(examples, seed=seed),
        "gene_score": lambda: logistic.fit_gene_score(examples),
        "tnc": lambda: fit_tnc(examples, **tnc, seed=seed),
        "pam": lambda: pam.fit_pam(examples, seed=seed),
        "pca_lda": lambda: pca_lda.fit_pca_lda(examples, seed=seed),
        "weighted_voting": lambda: weighted_voting.fit_weighted_voting(examples, seed=seed),
    }
    return fits[name]()
