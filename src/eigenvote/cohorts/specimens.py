"""Find specimens that occur twice, and samples that resemble no others."""

import numpy as np
import pandas as pd

FEATURES_COMPARED = 4000
# With fewer features, or fewer samples to average, different specimens can correlate almost perfectly.
FEWEST_FEATURES = 100
FEWEST_SAMPLES = 6
OUTLIER_DEVIATIONS = 5


def twins_within(values: pd.DataFrame, *, limit: float) -> list[tuple[str, str]]:
    """Pairs of samples that are one specimen."""
    matrix = _filled(values)
    same = np.triu(_are_twins(matrix, matrix, limit), 1)
    return [(values.index[one], values.index[other]) for one, other in np.argwhere(same)]


def twins_between(train: pd.DataFrame, test: pd.DataFrame, *, limit: float) -> list[tuple[str, str]]:
    """Pairs of a training and a test sample that are one specimen. Both have the same columns."""
    same = _are_twins(_filled(train), _filled(test), limit)
    return [(train.index[one], test.index[other]) for one, other in np.argwhere(same)]


def find_outliers(values: pd.DataFrame) -> pd.Series:
    """By outlying sample: its correlation with the median profile.

    An outlier lies five robust deviations under the other samples on Fisher's scale.
    """
    if len(values) < 2 * FEWEST_SAMPLES or values.shape[1] < FEWEST_FEATURES:
        return pd.Series([], dtype=float)
    matrix = _filled(values)
    correlations = pd.Series(_correlate(matrix, np.median(matrix, axis=0)[None])[:, 0], values.index)
    fisher = np.arctanh(correlations.clip(-0.9999, 0.9999))
    deviation = 1.4826 * (fisher - fisher.median()).abs().median()
    return correlations[fisher < fisher.median() - OUTLIER_DEVIATIONS * deviation]


def _filled(values: pd.DataFrame) -> np.ndarray:
    """Evenly spaced features, with each one's mean where it is missing."""
    matrix = values.to_numpy()[:, :: max(1, values.shape[1] // FEATURES_COMPARED)]
    missing = np.isnan(matrix)
    means = np.nansum(matrix, axis=0) / np.maximum((~missing).sum(axis=0), 1)
    return np.where(missing, means, matrix)


def _are_twins(first: np.ndarray, second: np.ndarray, limit: float) -> np.ndarray:
    """All patients share their tissue's profile, so it is their deviations from it that are compared."""
    if limit >= 1 or not first.shape[1]:
        return np.zeros((len(first), len(second)), dtype=bool)
    if first.shape[1] < FEWEST_FEATURES or len(first) < FEWEST_SAMPLES:
        codes = np.unique(np.vstack([first, second]), axis=0, return_inverse=True)[1]
        return (codes[: len(first), None] == codes[len(first) :]) & (first.shape[1] >= 3)
    centre = first.mean(axis=0)
    same = _correlate(first - centre, second - centre) > limit
    if second is not first and len(second) >= FEWEST_SAMPLES:
        # A copy that was centred or standardised in its own cohort.
        same |= _correlate(unit_rows(first.T).T, unit_rows(second.T).T) > limit
    return same


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Centred rows of length one, whose products are their correlations; zeros for a constant row."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return centred / np.where(lengths > 1e-9, lengths, np.inf)


def _correlate(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return unit_rows(first) @ unit_rows(second).T
