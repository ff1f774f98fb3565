"""The transcriptional network classifier (Chang and Ramoni 2009); see docs/gene-classifiers.md."""

from dataclasses import dataclass
from itertools import combinations, islice, product

import numpy as np
import pandas as pd

from eigenvote.classifiers.discriminant import discriminant_scores
from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.tuning_folds import ClassMoments, Fold, tuning_folds
from eigenvote.errors import InputError, suggestion
from eigenvote.networks.gene_arborescence import ROOT
from eigenvote.networks.gene_network import GeneNetwork, Scatter, best_augmented, blanket_moments
from eigenvote.networks.gene_scores import log_bayes_factor
from eigenvote.networks.gene_tree import grow_tree
from eigenvote.networks.voter import EFFECT
from eigenvote.records import saved_as

MODELS = ("augmented", "literal")
# In order of preference: more genes, loosely coupled, lose least on a platform that lacks some of them.
CAP_SHARES = (1, 1 / 2, 1 / 4)
COUPLINGS = (0.25, 0.5, 1.0)
STANDARD_ERRORS = 1.5  # by which a later setting must win; with less, small cohorts choose by chance


@saved_as("transcriptional-network")
@dataclass(frozen=True)
class TranscriptionalNetwork:
    signature: tuple[str, ...]
    """The phenotype's Markov blanket, strongest gene first."""
    means: np.ndarray
    """Classes x signature genes."""
    covariance: np.ndarray
    log_priors: np.ndarray
    arcs: pd.DataFrame
    """Source and target, among the phenotype, the signature and the genes most closely tied to it."""
    passed: int
    """The number of genes whose Bayes factor exceeds 1."""
    cap: int
    """The most genes that the signature could have."""
    coupling: float
    """The share of its slope on another gene that a child of the phenotype keeps."""

    def predict(self, profiles: Profiles) -> Prediction:
        genes = profiles.genes[list(self.signature)].to_numpy()
        scores = discriminant_scores(genes, self.means, self.covariance)
        return Prediction.from_log_scores(scores + self.log_priors)


def fit_tnc(
    examples: Examples, *, model: str = "augmented", max_genes: int = 50, network_genes: int = 100, seed: int
) -> TranscriptionalNetwork:
    """Filter the genes by Bayes factor, find their best network, and keep the phenotype's Markov blanket.

    In the `literal` model a gene depends on the phenotype or on one gene; in the `augmented` one it may
    depend on both. The signature has at most `max_genes` genes. `arcs` reaches beyond it, to
    `network_genes` genes or all that passed the filter.
    """
    if model not in MODELS:
        raise InputError(f"tnc.model: there is no model '{model}'. {suggestion(str(model), MODELS)}")
    if max_genes < 1:
        raise InputError(f"tnc.max_genes is {max_genes}; a signature needs at least 1 gene.")
    whole, folds = tuning_folds(examples, seed)
    ranked, factors = filter_genes(whole)
    genes = _filled(examples, ranked)

    if model == "literal":
        # The phenotype's children join the tree in order of their Bayes factors.
        children = (gene for gene, parent in grow_tree(genes, factors) if parent == ROOT)
        core, cap, coupling = np.array(list(islice(children, max_genes))), max_genes, 1.0
        scatter = Scatter.of(genes[:, core], examples.classes, examples.class_count)
        network = GeneNetwork(np.full(len(core), ROOT), np.ones(len(core), dtype=bool))
    else:
        cap, coupling = _tune(examples, folds, max_genes)
        core = np.arange(min(cap, len(ranked)))
        scatter = Scatter.of(genes[:, core], examples.classes, examples.class_count)
        network = best_augmented(scatter, cap)

    names = examples.profiles.genes.columns[ranked]
    arcs = [(EFFECT, names[gene]) for gene in core[network.children]]
    arcs += [(names[parent], names[gene]) for gene, parent in enumerate(network.parents) if parent != ROOT]
    around_core = grow_tree(genes, np.where(np.isin(np.arange(len(ranked)), core), np.inf, -np.inf))
    arcs += [(names[parent], names[gene]) for gene, parent in islice(around_core, len(core), network_genes)]
    return TranscriptionalNetwork(
        tuple(names[core[network.blanket]]),
        *blanket_moments(network, scatter, coupling),
        log_priors=whole.log_priors,
        arcs=pd.DataFrame(arcs, columns=["source", "target"]),
        passed=int((factors > 0).sum()),
        cap=cap,
        coupling=coupling,
    )


def filter_genes(moments: ClassMoments) -> tuple[np.ndarray, np.ndarray]:
    """The genes more likely to depend on the phenotype than not, best first, and their log Bayes factors.

    If there is none, the best gene stands in, so that every fold has a result. With more than two classes,
    the pairs of classes take turns to name their best gene: otherwise one distinct class would fill the cap.
    """
    within = moments.scatter.sum(axis=0)
    between = (moments.counts * (moments.means - moments.centre) ** 2).sum(axis=0)
    samples = np.maximum(moments.counts.sum(axis=0), 1)
    factors = log_bayes_factor(within / (within + between), len(moments.sizes) - 1, samples)
    passing = np.flatnonzero((factors > 0) | (np.arange(len(factors)) == factors.argmax()))
    ranked = passing[np.argsort(-factors[passing], kind="stable")]
    if len(moments.sizes) > 2:
        pairs = combinations(moments.means[:, ranked] / np.sqrt(within[ranked]), 2)
        turns = [np.argsort(-np.abs(first - second), kind="stable").argsort() for first, second in pairs]
        ranked = ranked[np.argsort(np.min(turns, axis=0), kind="stable")]
    return ranked, factors[ranked]


def _filled(examples: Examples, columns: np.ndarray) -> np.ndarray:
    """Samples x these genes, with the training mean in place of what is missing."""
    genes = examples.profiles.genes.to_numpy()[:, columns]
    genes[np.isnan(genes)] = 0
    return genes


def _tune(examples: Examples, folds: list[Fold], max_genes: int) -> tuple[int, float]:
    """The first cap and coupling whose held-out Brier score is not clearly worse than the best."""
    caps = [max(round(share * max_genes), 1) for share in CAP_SHARES]
    genes, truth = examples.profiles.genes.to_numpy(), np.eye(examples.class_count)[examples.classes]
    losses = np.zeros((len(caps), len(COUPLINGS), len(genes)))
    for fold in folds:
        strongest = filter_genes(fold.moments)[0][:max_genes]
        learning = ~fold.held_out
        scatter = Scatter.of(
            _filled(examples, strongest)[learning], examples.classes[learning], examples.class_count
        )
        held_out = genes[:, strongest][fold.held_out]
        for cap, by_coupling in zip(caps, losses, strict=True):
            network = best_augmented(scatter, cap)
            for coupling, loss in zip(COUPLINGS, by_coupling, strict=True):
                moments = blanket_moments(network, scatter, coupling)
                scores = discriminant_scores(held_out[:, network.blanket], *moments) + fold.moments.log_priors
                misses = Prediction.from_log_scores(scores).probabilities - truth[fold.held_out]
                loss[fold.held_out] = (misses**2).sum(axis=1)
    by_setting = losses.reshape(-1, len(genes))
    excess = by_setting - by_setting[by_setting.mean(axis=1).argmin()]
    close = excess.mean(axis=1) <= STANDARD_ERRORS * excess.std(axis=1) / np.sqrt(len(genes))
    return list(product(caps, COUPLINGS))[close.argmax()]
