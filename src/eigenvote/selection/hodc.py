"""Hierarchical ordered density clustering (HODC): which components of a mixture are signal."""

import numpy as np

from eigenvote.selection.mixtures import Mixture

# HODC always ends with two groups, even on noise. Components with a mean under this start as one group.
MAX_NULL_MEAN = 0.5


def signal_components(mixture: Mixture) -> np.ndarray:
    """A mask of the signal's components.

    Components are ordered by mean, and the two adjacent groups whose densities are nearest in L2 are merged
    until two groups remain. The upper one is the signal.
    """
    order = np.argsort(mixture.means)
    null = mixture.means[order] < MAX_NULL_MEAN
    groups = [order[null], *order[~null, None]]
    while len(groups) > 2:
        nearest = int(np.argmin(_adjacent_distances(mixture, groups)))
        groups[nearest : nearest + 2] = [np.concatenate(groups[nearest : nearest + 2])]
    return ~np.isin(np.arange(len(order)), groups[0])


def _adjacent_distances(mixture: Mixture, groups: list[np.ndarray]) -> np.ndarray:
    """Squared L2 distances, from: the integral of N(a, s) N(b, t) is the density of N(b, s + t) at a."""
    variances = np.add.outer(mixture.deviations**2, mixture.deviations**2)
    gaps = np.subtract.outer(mixture.means, mixture.means)
    overlaps = np.exp(-0.5 * gaps**2 / variances) / np.sqrt(2 * np.pi * variances)
    weights = np.zeros((len(groups), len(mixture.means)))
    for row, group in enumerate(groups):
        weights[row, group] = mixture.subset(group).weights
    differences = np.diff(weights, axis=0)
    return (differences @ overlaps * differences).sum(axis=1)
