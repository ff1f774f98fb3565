"""Logistic regression on the eigengenes, and on a signed sum of the top genes as the baseline to beat."""

from dataclasses import dataclass

import numpy as np

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.genes.markers import class_contrasts, strongest
from eigenvote.networks.softmax import fit_softmax
from eigenvote.records import saved_as

SCORE_GENES = 50


@saved_as("logistic")
@dataclass(frozen=True)
class Logistic:
    coefficients: np.ndarray
    """Eigengenes x classes."""
    intercepts: np.ndarray
    signature: tuple[str, ...] = ()

    def predict(self, profiles: Profiles) -> Prediction:
        return Prediction.from_log_scores(profiles.filled() @ self.coefficients + self.intercepts)


@saved_as("gene-score")
@dataclass(frozen=True)
class GeneScore:
    signature: tuple[str, ...]
    signs: np.ndarray
    """Genes x scores: 1, -1, or 0 outside a score. Two classes share one score; more have one each."""
    coefficients: np.ndarray
    """Scores x classes."""
    intercepts: np.ndarray

    def predict(self, profiles: Profiles) -> Prediction:
        scores = _signed_means(profiles.genes[list(self.signature)].to_numpy(), self.signs)
        return Prediction.from_log_scores(scores @ self.coefficients + self.intercepts)


def fit_logistic(examples: Examples) -> Logistic:
    return Logistic(*fit_softmax(examples.profiles.filled(), examples.classes, examples.class_count))


def fit_gene_score(examples: Examples) -> GeneScore:
    """The mean signed z-score of the 50 most significant genes; with more classes, shared out among them."""
    genes = examples.profiles.genes
    if examples.class_count == 2:
        genes = genes.iloc[:, :SCORE_GENES]
    contrasts = class_contrasts(genes.to_numpy(), examples.classes)
    signs = np.sign(strongest(contrasts, max(SCORE_GENES // contrasts.shape[1], 1)))
    used = signs.any(axis=1)
    scores = _signed_means(genes.to_numpy()[:, used], signs[used])
    return GeneScore(
        tuple(genes.columns[used]), signs[used], *fit_softmax(scores, examples.classes, examples.class_count)
    )


def _signed_means(genes: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Over the genes that each sample has; 0 where it has none."""
    return np.nan_to_num(genes) @ signs / np.maximum(~np.isnan(genes) @ np.abs(signs), 1)
