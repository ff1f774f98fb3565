"""Nearest shrunken centroids (PAM; Tibshirani et al. 2002)."""

from dataclasses import dataclass

import numpy as np

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.tuning_folds import ClassMoments, count_errors, tuning_folds
from eigenvote.records import saved_as

THRESHOLDS = 30


@saved_as("shrunken-centroids")
@dataclass(frozen=True)
class ShrunkenCentroids:
    signature: tuple[str, ...]
    """The genes whose centroids still differ between classes."""
    centre: np.ndarray
    scales: np.ndarray
    shifts: np.ndarray
    """Classes x genes: each centroid's distance from the centre, in units of `scales`."""
    log_priors: np.ndarray
    threshold: float

    def predict(self, profiles: Profiles) -> Prediction:
        scaled = (profiles.genes[list(self.signature)].to_numpy() - self.centre) / self.scales
        scores = _scores(scaled, self.shifts)
        return Prediction.from_log_scores(scores + self.log_priors)


def fit_pam(examples: Examples, *, seed: int) -> ShrunkenCentroids:
    """Shrink by the largest of 30 thresholds that makes fewest errors in inner cross-validation."""
    whole, folds = tuning_folds(examples, seed)
    contrasts = _contrasts(whole)[2]
    # The last step would leave no gene.
    thresholds = np.linspace(0, np.abs(contrasts).max(), THRESHOLDS, endpoint=False)[::-1]
    errors = np.zeros(THRESHOLDS, dtype=int)
    for fold in folds:
        scales, units, contrasts = _contrasts(fold.moments)
        scaled = (examples.profiles.genes.to_numpy()[fold.held_out] - fold.moments.centre) / scales
        shifts = np.concatenate([units * _soften(contrasts, threshold) for threshold in thresholds])
        scores = _scores(scaled, shifts)
        classes = examples.classes[fold.held_out]
        errors += [
            count_errors(part + fold.moments.log_priors, classes) for part in np.hsplit(scores, THRESHOLDS)
        ]
    return shrink_centroids(whole, examples.profiles.genes.columns.to_numpy(), thresholds[errors.argmin()])


def shrink_centroids(moments: ClassMoments, names: np.ndarray, threshold: float) -> ShrunkenCentroids:
    """Move each contrast d = (class mean - mean) / (m (s + median s)) towards 0 by `threshold`.

    s is a gene's deviation within classes, and m = sqrt(1 / class size - 1 / samples).
    """
    scales, units, contrasts = _contrasts(moments)
    shifts = units * _soften(contrasts, threshold)
    used = np.abs(contrasts).max(axis=0) > threshold
    return ShrunkenCentroids(
        tuple(names[used]), moments.centre[used], scales[used], shifts[:, used], moments.log_priors, threshold
    )


def _contrasts(moments: ClassMoments) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """s + median s by gene, then m and d by class and gene."""
    samples = np.maximum(moments.counts.sum(axis=0), 1)
    deviations = np.sqrt(moments.scatter.sum(axis=0) / np.maximum(samples - len(moments.sizes), 1))
    scales = deviations + np.median(deviations)
    units = np.sqrt(np.maximum(1 / np.maximum(moments.counts, 1) - 1 / samples, 1e-12))
    return scales, units, (moments.means - moments.centre) / (units * scales)


def _soften(contrasts: np.ndarray, threshold: float) -> np.ndarray:
    return contrasts - contrasts.clip(-threshold, threshold)


def _scores(scaled: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Samples x centroids: minus half the squared distance over a sample's genes, up to a constant."""
    measured = ~np.isnan(scaled)
    return np.where(measured, scaled, 0) @ shifts.T - measured.astype(float) @ (shifts**2).T / 2
