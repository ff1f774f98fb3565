"""Test whether a sample's values belong to their genes, against the null that they were shuffled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.records import saved_as

COMPONENTS = 10
SAMPLES_A_COMPONENT = 4  # so that the components cannot span any one sample
MOST_SAMPLES = 100


@saved_as("pattern")
@dataclass(frozen=True)
class Pattern:
    """What a cohort's samples have in common."""

    profiles: pd.DataFrame
    """Genes x the mean level, then the leading directions of co-expression."""

    def agreement(self, values: pd.DataFrame) -> np.ndarray:
        """How clearly each sample follows the levels or the co-expression, whichever is clearer.

        Parameters
        ----------
        values : DataFrame of shape (samples, genes)
            From `standardised`. Genes that the pattern lacks are ignored.

        Returns
        -------
        ndarray of shape (samples,)
            The larger of two z-scores, each standard normal for a shuffled sample.
        """
        places = self.profiles.index.get_indexer(values.columns)
        profiles = self.profiles.to_numpy(float)[places[places >= 0]]
        if len(profiles) <= profiles.shape[1] + 1:
            return np.zeros(len(values))
        basis, triangle = np.linalg.qr(standard_rows(profiles.T).T)
        diagonal = np.diag(triangle)
        weights = np.zeros((len(places), basis.shape[1]))
        weights[places >= 0] = basis * np.sign(diagonal) * (abs(diagonal) > 1e-6)
        scores = values.to_numpy() @ weights
        if not (freedom := scores.shape[1] - 1):
            return scores[:, 0]
        # Wilson and Hilferty's normal approximation to chi-square.
        spread = 2 / (9 * freedom)
        by_components = (np.cbrt((scores[:, 1:] ** 2).mean(axis=1)) - 1 + spread) / np.sqrt(spread)
        return np.maximum(scores[:, 0], by_components)


def fit_pattern(values: pd.DataFrame) -> Pattern:
    """Learn a cohort's mean levels and co-expression.

    Parameters
    ----------
    values : DataFrame of shape (samples, genes)
        Log values; NaN where missing.

    Returns
    -------
    Pattern

    Examples
    --------
    >>> draws = np.random.default_rng(0)
    >>> values = pd.DataFrame(draws.normal(size=500) + draws.normal(size=(21, 500)))
    >>> new = pd.DataFrame([values.iloc[20].to_numpy(), draws.permutation(values.iloc[20])])
    >>> (fit_pattern(values.iloc[:20]).agreement(standardised(new)) > 4).tolist()
    [True, False]
    """
    rows = standard_rows(values.to_numpy()[:: -(-len(values) // MOST_SAMPLES)])
    levels = rows.mean(axis=0)
    # Signs, so that no outlying sample becomes a component, and the pattern holds nobody's profile.
    signs = np.sign(rows - levels)
    signs -= signs.mean(axis=0)
    axes = np.linalg.eigh(signs @ signs.T)[1][:, ::-1][:, : min(COMPONENTS, len(rows) // SAMPLES_A_COMPONENT)]
    components = axes.T @ signs * rows.std(axis=0)
    return Pattern(pd.DataFrame(np.vstack([levels, components]).T.astype(np.float32), values.columns))


def standardised(values: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(standard_rows(values.to_numpy()), values.index, values.columns, copy=False)


def standard_rows(rows: np.ndarray) -> np.ndarray:
    """Each row's z-scores, with the far tails drawn in and zeros for what is missing."""
    seen = ~np.isnan(rows)
    counts = seen.sum(axis=1, keepdims=True).clip(1)
    rows = np.where(seen, rows, 0)
    for bound in (3, np.inf):
        rows -= rows.sum(axis=1, keepdims=True) / counts
        rows *= seen
        spreads = np.sqrt(np.einsum("ij,ij->i", rows, rows) / max(1, rows.shape[1]))[:, None]
        rows /= np.where(spreads > 1e-9, spreads, np.inf)
        rows.clip(-bound, bound, out=rows)
    return rows
