"""Each gene's effect within each cohort, pooled over cohorts by a random-effects meta-analysis."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

WINSOR = 2  # z-scores are cut off here, so that one wild value cannot choose a gene or make a call
FUDGE = 1  # SAM's s0, in median deviations: of two equally significant genes, the wider travels better
USUAL_HETEROGENEITY = 0.05  # the variance of any standardised effect between cohorts, so that none dominates
BACKFITS = 30
BLOCK = 512  # genes a step, so that the scratch arrays stay in cache


@dataclass(frozen=True)
class GeneEffects:
    """A linear model of each gene: its cohort's centre, plus the outcome's part, plus a residual.

    Attributes
    ----------
    z_scores : ndarray of shape (samples, genes)
        NaN where missing.
    cohorts : ndarray of shape (samples,)
    design : ndarray of shape (samples, contrasts)
        The outcome: -1 or 1 for two classes, an indicator for each of more, or a standardised number.
    centres : ndarray of shape (cohorts, genes)
    effects : ndarray of shape (contrasts, genes)
    evidence : ndarray of shape (contrasts, genes)
        The size of the pooled effect over its standard error, by which genes are ranked.
    penalties : ndarray of shape (genes,), optional
        Those of a ridge regression, where the outcome has settled them.
    """

    z_scores: np.ndarray
    cohorts: np.ndarray
    design: np.ndarray
    centres: np.ndarray
    effects: np.ndarray
    evidence: np.ndarray
    penalties: np.ndarray | None = None

    @property
    def strength(self) -> np.ndarray:
        """By gene: its evidence in its best contrast, as a share of that contrast's best gene's."""
        return (self.evidence / self.evidence.max(axis=1, keepdims=True).clip(1e-12)).max(axis=0)

    def residuals(self, columns: np.ndarray) -> np.ndarray:
        """Samples x these genes; NaN where missing."""
        fitted = self.centres[:, columns][self.cohorts] + self.design @ self.effects[:, columns]
        return self.z_scores[:, columns].clip(-WINSOR, WINSOR) - fitted


type GeneTest = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], GeneEffects]
"""From all samples' z-scores, a mask of those to learn from, all samples' cohorts, and the deviations."""


def class_effects(
    z_scores: np.ndarray, classes: np.ndarray, cohorts: np.ndarray, deviations: np.ndarray
) -> GeneEffects:
    """How far each class lies from the point halfway between all classes.

    Classes are compared only within a cohort, so a cohort's class mix cannot pass for an effect.

    Parameters
    ----------
    z_scores : ndarray of shape (samples, genes)
        Standardised within each cohort; NaN where missing.
    classes, cohorts : ndarray of shape (samples,)
        Codes from 0.
    deviations : ndarray of shape (cohorts, genes)
        Each gene's before it was standardised; NaN where the cohort lacks it.

    Returns
    -------
    GeneEffects
        With one contrast for two classes, and otherwise one for each.

    Examples
    --------
    >>> z_scores = np.array([[-1.1], [-0.9], [0.9], [1.1]])
    >>> class_effects(z_scores, np.array([0, 0, 1, 1]), np.zeros(4, int), np.ones((1, 1))).effects.tolist()
    [[1.0]]
    """
    members = np.eye(classes.max() + 1)[classes]
    counts, sums, squares = _sums(z_scores, cohorts, members, len(deviations))
    means, seen = sums / np.maximum(counts, 1), counts > 0
    kinds = np.maximum(seen.sum(axis=1, keepdims=True), 1)
    inverse = seen / np.maximum(counts, 1)
    variances = (1 - 2 / kinds) * inverse + inverse.sum(axis=1, keepdims=True) / kinds**2
    precisions = (seen & (kinds > 1)) / variances.clip(1e-12)

    # A cohort that lacks a class is placed by where the other cohorts have the classes that it holds.
    common = np.zeros(means.shape[1:])
    for _ in range(1 if len(means) == 1 else BACKFITS if (~seen.any(axis=2)).any() else 2):
        centres = (seen * (means - common)).sum(axis=1, keepdims=True) / kinds
        common = (precisions * (means - centres)).sum(axis=0) / precisions.sum(axis=0).clip(1e-12)
        common -= common.mean(axis=0)

    scatter = (squares - sums * means).sum(axis=1)
    within = np.sqrt(scatter.clip(0) / np.maximum(counts.sum(axis=1) - kinds[:, 0], 1))
    contrasts = slice(1, None) if members.shape[1] == 2 else slice(None)
    pooled = _pooled((means - centres)[:, contrasts], precisions[:, contrasts], within, deviations)
    design = 2 * members[:, 1:] - 1 if members.shape[1] == 2 else members
    return GeneEffects(z_scores, cohorts, design, centres[:, 0], *pooled)


def numeric_effects(
    z_scores: np.ndarray, target: np.ndarray, cohorts: np.ndarray, deviations: np.ndarray
) -> GeneEffects:
    """Each gene's slope on a number, which is standardised within each cohort.

    Parameters
    ----------
    z_scores, cohorts, deviations
        As for `class_effects`.
    target : ndarray of shape (samples,)
        A measurement, or martingale residuals.

    Returns
    -------
    GeneEffects
        With one contrast.

    Examples
    --------
    >>> z_scores = np.array([[-1.0], [0], [1]])
    >>> found = numeric_effects(z_scores, np.array([30.0, 20, 10]), np.zeros(3, int), np.ones((1, 1)))
    >>> found.effects.round(2).tolist()
    [[-0.82]]
    """
    sizes = np.bincount(cohorts).clip(1)
    target = target - (np.bincount(cohorts, target) / sizes)[cohorts]
    target /= np.sqrt(np.bincount(cohorts, target**2) / sizes).clip(1e-12)[cohorts]
    powers = np.vander(target, 3, increasing=True)
    moments, sums, squares = _sums(z_scores, cohorts, powers, len(deviations))
    counts = np.maximum(moments[:, 0], 1)
    leverage = (moments[:, 2] - moments[:, 1] ** 2 / counts).clip(0)
    slopes = (sums[:, 1] - sums[:, 0] * moments[:, 1] / counts) / leverage.clip(1e-6)
    scatter = squares[:, 0] - sums[:, 0] ** 2 / counts - slopes**2 * leverage
    within = np.sqrt(scatter.clip(0) / np.maximum(counts - 2, 1))
    centres = (sums[:, 0] - slopes * moments[:, 1]) / counts
    pooled = _pooled(slopes[:, None], leverage[:, None], within, deviations)
    return GeneEffects(z_scores, cohorts, target[:, None], centres, *pooled)


def level_means(effects: np.ndarray) -> np.ndarray:
    """Effect's levels x columns, from contrasts x columns. A lone contrast has the levels -1 and 1."""
    return np.vstack([-effects, effects]) if len(effects) == 1 else effects


def random_effects_weights(
    effects: np.ndarray, precisions: np.ndarray, *, tolerant: bool = False
) -> np.ndarray:
    """Each cohort's weight in a random-effects mean (DerSimonian and Laird 1986).

    The weights add up to the precision of that mean, which falls as the cohorts disagree.

    Parameters
    ----------
    effects, precisions : ndarray of shape (cohorts, ...)
        A precision is 1 / variance, and 0 where the cohort has no estimate.
    tolerant : bool
        Whether only the variance beyond the squared mean counts. Platforms show a real effect at very
        different sizes, so without this the strongest genes would pay most.

    Returns
    -------
    ndarray of shape (cohorts, ...)

    Examples
    --------
    >>> random_effects_weights(np.array([0.0, 2.0]), np.array([4.0, 4.0])).tolist()
    [0.5, 0.5]
    """
    total = precisions.sum(axis=0).clip(1e-12)
    mean = (precisions * effects).sum(axis=0) / total
    disagreement = (precisions * (effects - mean) ** 2).sum(axis=0)
    freedom = (precisions > 0).sum(axis=0) - 1
    reach = total - (precisions**2).sum(axis=0) / total
    between = np.where(freedom > 0, (disagreement - freedom).clip(0) / reach.clip(1e-12), 0)
    return precisions / (1 + precisions * (between - tolerant * mean**2).clip(0))


def _sums(z_scores: np.ndarray, cohorts: np.ndarray, terms: np.ndarray, count: int) -> np.ndarray:
    """3 x cohorts x terms x genes: each term summed over the measured samples, times 1, z and z squared."""
    sums = np.zeros((3, count, terms.shape[1], z_scores.shape[1]))
    for cohort in np.unique(cohorts):
        rows = np.flatnonzero(cohorts == cohort)
        weights = terms[rows].T
        for start in range(0, z_scores.shape[1], BLOCK):
            genes = slice(start, start + BLOCK)
            own = z_scores[rows, genes]
            sums[0, cohort, :, genes] = weights.sum(axis=1, keepdims=True)
            if (missing := np.isnan(own)).any():
                sums[0, cohort, :, genes] = weights @ ~missing
                own[missing] = 0
            sums[1, cohort, :, genes] = weights @ own.clip(-WINSOR, WINSOR, out=own)
            sums[2, cohort, :, genes] = weights @ np.square(own, out=own)
    return sums


def _pooled(
    effects: np.ndarray, precisions: np.ndarray, within: np.ndarray, deviations: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Effects and evidence, from cohorts x contrasts x genes. `within` is the residual deviation in z."""
    sizes = np.zeros(effects.shape)
    for cohort, (residual, deviation) in enumerate(zip(within, deviations, strict=True)):
        if (known := precisions[cohort].any(axis=0) & (deviation > 0)).any():
            fudge = FUDGE * np.median((residual * deviation)[known]) / deviation[known]
            # Divided by 1 + FUDGE, a typical gene keeps the scale of a standardised difference.
            scale = (residual[known] + fudge).clip(1e-3) / (1 + FUDGE)
            sizes[cohort][:, known] = effects[cohort][:, known] / scale
    if len(effects) > 1:
        precisions = precisions / (1 + precisions * USUAL_HETEROGENEITY)
    weights = random_effects_weights(sizes, precisions, tolerant=True)
    total = weights.sum(axis=0).clip(1e-12)
    return (weights * effects).sum(axis=0) / total, np.abs((weights * sizes).sum(axis=0)) / np.sqrt(total)
