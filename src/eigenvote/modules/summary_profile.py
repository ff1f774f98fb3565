"""The eigengene as WGCNA computes it while it finds modules: unweighted, gaps filled from nearest genes."""

import numpy as np

from eigenvote.modules.correlation import prepare

NEIGHBOURS = 10
MAX_MISSING_SHARE = 0.8
GENES_AT_ONCE = 256


def summary_profile(values: np.ndarray) -> np.ndarray:
    """First principal component of standardised `values` (genes x samples), signed to follow their mean.

    When a sample lacks too many of the genes to impute them, a mean weighted towards hubs stands in,
    which is NaN for a sample that lacks them all.
    """
    if np.isnan(values).mean(axis=0).max() > MAX_MISSING_SHARE:
        profile, mean = _hub_and_plain_means(values)
    else:
        unit = prepare(impute_from_neighbours(values)).unit
        profile, mean = first_component(unit), unit.mean(axis=0)
    return -profile if np.nansum(profile * (mean - np.nanmean(mean))) < 0 else profile


def _hub_and_plain_means(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    present = np.isfinite(values).astype(float)
    scaled = prepare(values).unit * np.sqrt(present.sum(axis=1, keepdims=True) - 1)
    shared, sums = np.maximum(present @ present.T, 2), scaled @ present.T
    covariances = (scaled @ scaled.T - sums * sums.T / shared) / (shared - 1)
    weights = np.mean((covariances * covariances) ** 3, axis=1) ** 3
    weights *= np.sign(covariances[weights.argmax()]) / weights.sum()
    counts = present.sum(axis=0)
    return _mean_or(weights @ scaled, counts, np.nan), _mean_or(scaled.sum(axis=0), counts, np.nan)


def first_component(matrix: np.ndarray) -> np.ndarray:
    """The leading right singular vector, up to scale, from the smaller of the two Gram matrices."""
    if len(matrix) < matrix.shape[1]:
        return np.linalg.eigh(matrix @ matrix.T)[1][:, -1] @ matrix
    return np.linalg.eigh(matrix.T @ matrix)[1][:, -1]


def impute_from_neighbours(values: np.ndarray) -> np.ndarray:
    """Fill each gap with the mean of the ten nearest genes, by mean squared difference on shared samples.

    Where all ten lack that sample too, the mean of all genes stands in.
    """
    missing = np.isnan(values)
    gapped = np.flatnonzero(missing.any(axis=1))
    if not len(gapped):
        return values
    level = np.nanmean(values)  # taken out so that the squares below do not cancel
    known, present = np.where(missing, 0, values - level), (~missing).astype(float)
    filled = np.tile(known.sum(axis=0) / present.sum(axis=0), (len(values), 1))
    count = min(NEIGHBOURS, len(values) - 1)
    terms = np.hstack([present, known**2, known])
    for genes in np.array_split(gapped, -(-len(gapped) // GENES_AT_ONCE)):
        squares = np.hstack([known[genes] ** 2, present[genes], -2 * known[genes]]) @ terms.T
        distances = _mean_or(squares, present[genes] @ present.T, 1e300)
        distances[np.arange(len(genes)), genes] = np.inf
        nearest = np.argpartition(distances, count, axis=1)[:, :count]
        filled[genes] = _mean_or(known[nearest].sum(axis=1), present[nearest].sum(axis=1), filled[genes])
    return np.where(missing, filled + level, values)


def _mean_or(totals: np.ndarray, counts: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
    return np.where(counts > 0, totals / np.maximum(counts, 1), otherwise)
