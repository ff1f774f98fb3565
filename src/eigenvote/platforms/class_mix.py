"""Estimate, without labels, how the classes are mixed in a batch from a new platform."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.modules.eigengenes import Eigengenes
from eigenvote.records import saved_as

CANDIDATES = 600
STANDARD_ERRORS = 1.5  # by which a marker's variance must exceed a class's
LOPSIDED = 0.8  # a class's share of a batch beyond which the others may be absent


@saved_as("class-shapes")
@dataclass(frozen=True)
class ClassShapes:
    """Where the classes lie along the marker eigengenes, each as a Gaussian."""

    means: np.ndarray
    """Classes x markers."""
    covariances: np.ndarray
    """Classes x markers x markers: halfway between the class's own and the pooled one."""

    @classmethod
    def fit(cls, markers: np.ndarray, classes: np.ndarray) -> Self:
        groups = [markers[classes == code] for code in range(classes.max() + 1)]
        own = np.array([np.atleast_2d(np.cov(group, rowvar=False, bias=True)) for group in groups])
        pooled = np.average(own, axis=0, weights=np.bincount(classes)) + 0.01 * np.eye(markers.shape[1])
        return cls(np.array([group.mean(axis=0) for group in groups]), (own + pooled) / 2)

    def estimate_mix(self, markers: np.ndarray, noise: np.ndarray) -> np.ndarray:
        """Each class's share of a batch: the posterior mean under a flat prior.

        The batch's own centre and spread say nothing, as the platform sets them. So for each candidate
        mix the markers (samples x markers, measured with variances `noise`) are moved to the mean and
        deviation that the mix implies, and the mix is judged by how well the shape then fits.
        """
        covariances = self.covariances + np.diag(noise)
        whitening = np.linalg.cholesky(np.linalg.inv(covariances))
        log_heights = np.linalg.slogdet(whitening)[1]
        standard = (markers - markers.mean(axis=0)) / markers.std(axis=0).clip(1e-12)
        mixes = np.random.default_rng(0).dirichlet(np.ones(len(self.means)), CANDIDATES)
        squares = self.means**2 + np.diagonal(covariances, axis1=1, axis2=2)
        centres, spreads = mixture_moments(mixes, self.means, squares)
        fits = len(markers) * np.log(spreads).sum(axis=1)
        for number, (mix, centre, spread) in enumerate(zip(mixes, centres, spreads, strict=True)):
            gaps = (centre + spread * standard - self.means[:, None]) @ whitening
            by_class = (np.log(mix) + log_heights)[:, None] - (gaps**2).sum(axis=2) / 2
            fits[number] += np.logaddexp.reduce(by_class).sum()
        return np.average(mixes, axis=0, weights=np.exp(fits - fits.max()))

    def shows_every_class(self, markers: np.ndarray, noise: np.ndarray) -> bool:
        """Whether each marker's variance is surely nearer its overall one, which is 1, than a class's.

        `markers` come from genes standardised within the batch: only a real class difference makes
        those move together.
        """
        within = np.diagonal(self.covariances, axis1=1, axis2=2).mean(axis=0)
        at_least = (markers.var(axis=0) - noise) * np.exp(-STANDARD_ERRORS * np.sqrt(2 / len(markers)))
        return bool((at_least > (within + 1) / 2).all())


@saved_as("class-mix-estimator")
@dataclass(frozen=True)
class ClassMixEstimator:
    markers: Eigengenes
    """Label-guided sums of genes, along which the classes lie apart."""
    shapes: ClassShapes

    @classmethod
    def fit(cls, genes: pd.DataFrame, weights: pd.DataFrame, classes: np.ndarray) -> Self:
        """From samples x standardised genes, and the markers' weights as genes x markers."""
        markers = Eigengenes.from_weights(genes, weights)
        return cls(markers, ClassShapes.fit(markers.project(genes).fillna(0).to_numpy(), classes))

    def estimate(self, genes: pd.DataFrame) -> tuple[np.ndarray, bool]:
        """Each class's share of a batch that was standardised within itself, and whether it may lack one."""
        markers = self.markers.project(genes).fillna(0).to_numpy()
        noise = self.markers.noise(genes).mean().fillna(1e6).to_numpy()
        mix = self.shapes.estimate_mix(markers, noise)
        return mix, bool(mix.max() > LOPSIDED) or not self.shapes.shows_every_class(markers, noise)


def mixture_moments(mix: np.ndarray, means: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mean and deviation of each column in a mix of classes, from the classes' first two moments."""
    centres = mix @ means
    return centres, np.sqrt(np.maximum(mix @ squares - centres**2, 1e-12))
