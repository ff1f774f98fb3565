"""From p-values and signs to each gene's evidence: the log likelihood ratio of a state against null."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, ndtri

from eigenvote.selection.mixtures import Mixture
from eigenvote.selection.ties import lift_zeros, spread_ties

# Scores are held between these, which also places p-values of exactly 1 and 0. A score of 8 is p = 6e-16.
SCORE_RANGE = (-4.0, 8.0)
SCORE_STEP = 0.05

# A little of the signal's density is kept for scores beyond those it was fitted to.
SIGNAL_TAIL = Mixture(np.array([0.01]), np.array([5.0]), np.array([2.0]))

# The shift of a relevant gene's z statistic, which says how often a weak one shows the wrong sign.
MEAN_SIGNAL_Z = 2.0


@dataclass(frozen=True)
class Scores:
    """r = -Phi^-1(p) as a histogram. Gene i lies in bin `bins[i]`; one past the last means no p-value."""

    values: np.ndarray
    bins: np.ndarray
    ties: np.ndarray
    """A number for each gene, the same for those of equal p-value, which may lie in different bins."""
    directions: np.ndarray
    """What the sign adds to each state's evidence, kinds x genes. One row of zeros without signs."""

    def counts(self, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.bins, weights, len(self.values) + 1)[:-1]

    def evidence(self, null: np.ndarray, signal: np.ndarray) -> np.ndarray:
        """Kinds x genes, from the two densities at `values`. A smaller p-value never counts for less."""
        ratios = np.log((signal + SIGNAL_TAIL.density(self.values)) / null)
        middle = min(int(np.searchsorted(self.values, 1.0)), len(ratios) - 1)
        ratios[middle:] = np.maximum.accumulate(ratios[middle:])
        ratios[middle::-1] = np.minimum.accumulate(ratios[middle::-1])
        by_gene = np.append(np.exp(ratios.clip(-50, 50)), 1)[self.bins]
        # Tied genes share their mean ratio, so that where each was dealt does not decide among them.
        return np.log(np.bincount(self.ties, by_gene) / np.bincount(self.ties))[self.ties] + self.directions


def bin_scores(pvalues: np.ndarray, signs: np.ndarray | None, *, seed: int = 1) -> Scores:
    """A missing p-value carries no evidence; a missing or zero sign favours neither direction."""
    pvalues = lift_zeros(pvalues)
    known = ~np.isnan(pvalues)
    scores = -ndtri(spread_ties(pvalues[known], seed=seed))
    steps, places = np.unique(np.rint(scores.clip(*SCORE_RANGE) / SCORE_STEP), return_inverse=True)
    bins = np.full(len(pvalues), len(steps))
    bins[known] = places
    ties = np.unique(pvalues, return_inverse=True)[1]
    if signs is None:
        return Scores(steps * SCORE_STEP, bins, ties, np.zeros((1, len(pvalues))))
    statistics = np.nan_to_num(np.sign(signs) * (-ndtri(pvalues / 2)).clip(max=SCORE_RANGE[1]))
    directions = np.log(2) + log_expit(2 * MEAN_SIGNAL_Z * np.array([statistics, -statistics]))
    return Scores(steps * SCORE_STEP, bins, ties, directions)
