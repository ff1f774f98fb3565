"""Refit the robust network without each inner fold, to see how much of what it learned is real."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import HeldOut
from eigenvote.genes.choice import Training
from eigenvote.genes.effects import level_means
from eigenvote.io.arrays import with_columns
from eigenvote.model.inner_folds import InnerFold
from eigenvote.modules.signature import fit_signature
from eigenvote.networks.linear_gaussian import fit_linear_gaussian
from eigenvote.platforms.normalisation import PlatformScale

MOSTLY = 0.6  # of each cohort in one fold; specimens that it shares with another may lie in that one's
LEAST_RETAINED = 0.05  # so that samples keep their order where held-out ones show nothing


@dataclass(frozen=True)
class Standardised:
    """Training values on each cohort's own scale, which no label has a say in."""

    scales: tuple[PlatformScale, ...]
    genes: pd.Index
    z_scores: np.ndarray
    """Samples x genes."""
    deviations: np.ndarray
    """Cohorts x genes, before standardising."""

    @classmethod
    def of(cls, values: pd.DataFrame, training: Training) -> Self:
        scales, parts = [], []
        for platform, part in zip(training.platforms, training.by_cohort(values), strict=True):
            scale, own = PlatformScale.fit(
                part, absolute=platform.absolute, rankable=not training.holds_eigengenes
            )
            scales.append(scale)
            parts.append(with_columns(own, values.columns))
        z_scores = pd.concat(parts).to_numpy()
        deviations = np.array([scale.moments["spread"].reindex(values.columns) for scale in scales])
        return cls(tuple(scales), values.columns, z_scores, deviations)


def cohort_means(design: np.ndarray, cohorts: np.ndarray) -> np.ndarray:
    """Cohorts x contrasts: how far each cohort's mean lies from the point halfway between the classes."""
    return pd.DataFrame(design).groupby(cohorts).mean().to_numpy()


def cross_fit(
    training: Training,
    whole: Standardised,
    design: np.ndarray,
    final: np.ndarray,
    labels: pd.Series | None,
    folds: Iterable[InnerFold],
) -> tuple[HeldOut, float]:
    """The held-out scores, and the share of the fitted effects that held-out samples retain.

    Genes were chosen for their effects, which are therefore too large. Left so, they would push the point
    halfway between the classes towards the rarer one, and let a cohort's class mix show in its scores.
    Genes, weights, small modules and arcs are all refitted; only WGCNA's `labels` are taken over. Each
    refit's scores are brought to the spread of the `final` ones, of the fit on all samples.
    """
    cohorts, test = training.cohorts, training.gene_test
    cohort_mix = cohort_means(design, cohorts)[cohorts]
    numbers, linear, constant, weights = np.full(len(cohorts), -1), [], [], []
    products = squares = 0.0
    values, own = training.values, whole
    for number, fold in enumerate(folds):
        if fold.values is not values:
            values, own = fold.values, Standardised.of(fold.values, training)
        found = test(own.z_scores, ~fold.held_out, cohorts, own.deviations)
        modules = None if labels is None else labels.reindex(own.genes, fill_value=0)
        fitted = fit_signature(own.genes, found, modules, most=fold.candidates)
        gaussian = fit_linear_gaussian(level_means(fitted.effects), fitted.covariance)
        z_scores = pd.DataFrame(own.z_scores[:, fitted.columns], columns=fitted.signature.genes)
        scores = fitted.signature.nodes(z_scores).to_numpy() @ gaussian.slopes
        rescaling = final[~fold.held_out].std() / max(scores[~fold.held_out].std(), 1e-300)
        scores, moves = rescaling * scores, rescaling * fitted.effects @ gaussian.slopes
        fitted_scores = (design - cohort_mix)[fold.held_out] @ moves
        products += (fitted_scores * scores[fold.held_out]).sum()
        squares += (fitted_scores**2).sum()
        numbers[fold.held_out] = number
        linear.append(scores)
        constant.append(cohort_mix @ moves + rescaling * gaussian.intercepts)
        weights.append(fitted.signature.importance(gaussian.slopes))

    retained = float(np.clip(products / max(squares, 1e-300), LEAST_RETAINED, 1))
    shape = (len(weights), len(cohorts), max(design.shape[1], 2))
    refits = retained * np.reshape(linear, shape) + retained**2 * np.reshape(constant, shape)
    refits -= refits.mean(axis=2, keepdims=True)
    scores = np.einsum("fs,fsc->sc", np.equal.outer(np.arange(len(refits)), numbers), refits)
    whole_cohorts = pd.crosstab(cohorts, numbers, normalize="index").max(axis=1).min() > MOSTLY
    return HeldOut(
        scores, numbers, cohorts, bool(whole_cohorts and cohorts.any()), refits, tuple(weights)
    ), retained
