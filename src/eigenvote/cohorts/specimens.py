"""Find samples that resemble no others."""

import numpy as np
import pandas as pd

from eigenvote.io.arrays import blocks, column_moments

FEATURES_COMPARED = 4000
# With fewer features, or fewer samples to average, different specimens can correlate almost perfectly.
FEWEST_FEATURES = 100
FEWEST_SAMPLES = 6
OUTLIER_DEVIATIONS = 5


def find_outliers(values: pd.DataFrame) -> pd.Series:
    """By outlying sample: its correlation with the median profile.

    An outlier lies five robust deviations under the other samples on Fisher's scale.
    """
    if len(values) < 2 * FEWEST_SAMPLES or values.shape[1] < FEWEST_FEATURES:
        return pd.Series([], dtype=float)
    # Evenly spaced features, with each one's mean where it is missing, a block at a time.
    matrix = values.to_numpy()[:, :: max(1, values.shape[1] // FEATURES_COMPARED)]
    means = np.nan_to_num(column_moments(matrix)[0])
    medians = [
        np.median(_filled(matrix[:, part], means[part]), axis=0) for part in blocks(*matrix.shape[::-1])
    ]
    profile = unit_rows(np.concatenate(medians)[None])[0]
    found = [unit_rows(_filled(matrix[part], means)) @ profile for part in blocks(*matrix.shape)]
    correlations = pd.Series(np.concatenate(found), values.index)
    fisher = np.arctanh(correlations.clip(-0.9999, 0.9999))
    deviation = 1.4826 * (fisher - fisher.median()).abs().median()
    return correlations[fisher < fisher.median() - OUTLIER_DEVIATIONS * deviation]


def _filled(matrix: np.ndarray, means: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(matrix), means, matrix)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Centred rows of length one, whose products are their correlations; zeros for a constant row."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return centred / np.where(lengths > 1e-9, lengths, np.inf)
