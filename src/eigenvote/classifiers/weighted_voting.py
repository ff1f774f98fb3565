"""Weighted voting of single genes (Golub et al. 1999)."""

from dataclasses import dataclass

import numpy as np

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.tuning_folds import ClassMoments, count_errors, tuning_folds
from eigenvote.records import saved_as

GENE_COUNTS = (10, 25, 50, 100, 200, 400, 800)
SPARE_VOTE = 0.5  # given to each side, so that unanimous samples are ordered by the size of their vote


@saved_as("weighted-voting")
@dataclass(frozen=True)
class WeightedVoting:
    signature: tuple[str, ...]
    weights: np.ndarray
    """Classes x genes: signal to noise of the class against the rest; 0 where the gene has no vote on it."""
    boundaries: np.ndarray
    """Classes x genes: midway between the mean of the class and that of the rest."""

    def predict(self, profiles: Profiles) -> Prediction:
        shares = _shares(profiles.genes[list(self.signature)].to_numpy(), self.weights, self.boundaries)
        return Prediction.most_probable(shares / shares.sum(axis=1, keepdims=True))


def fit_weighted_voting(examples: Examples, *, seed: int) -> WeightedVoting:
    """Let the genes of greatest signal to noise vote, as few as make fewest errors in inner cross-validation.

    A gene votes weight x (value - boundary), with weight = (mean - rest's mean) / (deviation + rest's
    deviation). A class's probability is its share of the votes, which is not calibrated.
    """
    whole, folds = tuning_folds(examples, seed)
    errors = np.zeros(len(GENE_COUNTS), dtype=int)
    for fold in folds:
        genes, classes = examples.profiles.genes.to_numpy()[fold.held_out], examples.classes[fold.held_out]
        errors += [
            count_errors(_shares(genes[:, used], weights, boundaries), classes)
            for used, weights, boundaries in _electorates(fold.moments)
        ]
    used, weights, boundaries = _electorates(whole)[errors.argmin()]
    return WeightedVoting(tuple(examples.profiles.genes.columns[used]), weights, boundaries)


def _electorates(moments: ClassMoments) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each of GENE_COUNTS: the genes that vote, their weights and their boundaries."""
    rest = ClassMoments(*(part.sum(axis=0) - part for part in vars(moments).values()))
    noise = sum(np.sqrt(side.scatter / np.maximum(side.counts - 1, 1)) for side in (moments, rest))
    weights, boundaries = (moments.means - rest.means) / noise, (moments.means + rest.means) / 2
    # Two classes are one question, so they share their genes.
    questions = weights[1:] if len(weights) == 2 else weights
    order = np.argsort(-np.abs(questions), axis=1, kind="stable")
    electorates = []
    for count in GENE_COUNTS:
        voting = np.zeros(questions.shape, dtype=bool)
        np.put_along_axis(voting, order[:, : max(count // len(questions), 1)], True, axis=1)
        used = np.flatnonzero(voting.any(axis=0))
        electorates.append((used, weights[:, used] * voting[:, used], boundaries[:, used]))
    return electorates


def _shares(genes: np.ndarray, weights: np.ndarray, boundaries: np.ndarray) -> np.ndarray:
    """Samples x classes: a class's share of the vote against the rest. Missing genes abstain."""
    votes = np.where(np.isnan(genes)[:, None], 0, weights * (genes[:, None] - boundaries))
    return (votes.clip(min=0).sum(axis=2) + SPARE_VOTE) / (np.abs(votes).sum(axis=2) + 2 * SPARE_VOTE)
