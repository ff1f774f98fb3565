"""Bring a platform's samples onto a common scale, each on its own and without labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.cohorts.scale import FEWEST_TO_RANK
from eigenvote.records import saved_as

# The means of the eighths of a normal distribution, which stand for a gene's values over a cohort.
OCTILES = np.array([-1.647, -0.895, -0.491, -0.158, 0.158, 0.491, 0.895, 1.647])
FEWEST_RATIOS = 200  # genes; fewer ratios are a panel, whose genes may well all move together
FEWEST_MEASURED = 3  # samples, for a gene to have a deviation


@saved_as("platform-scale")
@dataclass(frozen=True)
class PlatformScale:
    """What turns one platform's log values into z-scores.

    Attributes
    ----------
    moments : DataFrame of shape (genes, 5)
        Each gene's `level` and `deviation` as measured, its `centre` and `spread` once samples are
        normalised, and the `shift`: the z-score of the point halfway between the classes.
    ranked : bool
        Whether samples are quantile-normalised, which takes enough genes.
    has_levels : bool
        Whether another platform's samples can be placed on it by the order of their own genes.
    """

    moments: pd.DataFrame
    ranked: bool
    has_levels: bool

    @classmethod
    def fit(cls, values: pd.DataFrame, *, absolute: bool, rankable: bool = True) -> tuple[Self, pd.DataFrame]:
        """Learn the scale of a cohort. Genes that are constant or hardly measured are left out.

        Parameters
        ----------
        values : DataFrame of shape (samples, genes)
            Log values; NaN where missing.
        absolute : bool
            Whether genes can be compared within a sample.
        rankable : bool
            False for ready-made eigengenes.

        Returns
        -------
        scale : PlatformScale
        z_scores : DataFrame of shape (samples, usable genes)

        Examples
        --------
        >>> values = pd.DataFrame({"ESR1": [4.0, 6, 8], "ACTB": [9.0, 9, 9]})
        >>> PlatformScale.fit(values, absolute=True)[1].to_dict("list")
        {'ESR1': [-1.0, 0.0, 1.0]}
        """
        matrix = values.to_numpy(float)
        levels, deviations, counts = _moments(matrix)
        usable = (counts >= min(FEWEST_MEASURED, len(matrix))) & (deviations > 1e-9 * np.abs(levels))
        matrix, levels, deviations = matrix.compress(usable, axis=1), levels[usable], deviations[usable]
        centres, spreads = levels, deviations
        ranked = rankable and len(levels) >= (FEWEST_TO_RANK if absolute else FEWEST_RATIOS)
        if ranked:
            matrix = normalise(matrix, levels, deviations)
            centres, spreads, _ = _moments(matrix)
            # A gene that holds the same rank in every sample has nothing left to scale.
            spreads = np.where(spreads > 1e-6 * deviations, spreads, deviations)
        genes = values.columns[usable]
        moments = {
            "level": levels,
            "deviation": deviations,
            "centre": centres,
            "spread": spreads,
            "shift": 0.0,
        }
        z_scores = pd.DataFrame((matrix - centres) / spreads, values.index, genes, copy=False)
        return cls(pd.DataFrame(moments, genes), ranked, ranked and absolute), z_scores

    def shifted(self, shifts: pd.Series) -> Self:
        """With these z-scores, by gene, as the new zeros."""
        return replace(
            self, moments=self.moments.assign(shift=shifts.reindex(self.moments.index, fill_value=0))
        )

    def apply(self, values: pd.DataFrame, genes: pd.Index) -> pd.DataFrame:
        """Standardise each sample on its own.

        A sample that lies further from the centres than this platform's own do carries that much noise,
        such as another platform's offsets. Each z-score is divided by the deviation that the noise gives it.

        Parameters
        ----------
        values : DataFrame of shape (samples, any genes)
            All that this scale knows take part in the normalisation.
        genes : Index
            The genes wanted.

        Returns
        -------
        DataFrame of shape (samples, genes)
            NaN where the samples or this scale lack the gene.
        """
        shared, matrix = self._shared(values)
        levels, deviations, centres, spreads, shifts = shared.to_numpy().T
        gaps = (normalise(matrix, levels, deviations) if self.ranked else matrix) - centres
        noise = _known_mean(gaps**2 - spreads**2).clip(0)[:, None] if self.ranked else 0.0
        wanted = shared.index.isin(genes)
        z_scores = (gaps[:, wanted] - (shifts * spreads)[wanted]) / np.sqrt(spreads[wanted] ** 2 + noise)
        return pd.DataFrame(z_scores, values.index, shared.index[wanted]).reindex(columns=genes)

    def agreement(self, values: pd.DataFrame) -> pd.Series:
        """Each sample's correlation with this platform's levels; 0 where it has none."""
        shared, matrix = self._shared(values)
        levels = np.where(np.isnan(matrix), np.nan, shared["level"].to_numpy())
        sample, levels = (each - _known_mean(each)[:, None] for each in (matrix, levels))
        apart = np.sqrt(_known_mean(sample**2) * _known_mean(levels**2))
        return pd.Series(_known_mean(sample * levels) / apart.clip(1e-12), values.index)

    def _shared(self, values: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        columns = values.columns.get_indexer(self.moments.index)
        return self.moments[columns >= 0], values.to_numpy(float).take(columns[columns >= 0], axis=1)


def normalise(matrix: np.ndarray, levels: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Quantile-normalise each sample over the genes that it has, then take out its trend along their levels.

    The trend is what a platform or an array of another gain leaves: high genes lowered, low ones raised.
    It is removed as far as the levels are real, which those of values centred per gene are not.

    Parameters
    ----------
    matrix : ndarray of shape (samples, genes)
        NaN where missing. Tied values share the mean of their quantiles.
    levels, deviations : ndarray of shape (genes,)
        The platform's, which together give the distribution to match.

    Returns
    -------
    ndarray of shape (samples, genes)

    Examples
    --------
    >>> levels = np.array([2.0, 5, 9])
    >>> normalise(np.array([[10.0, 400, 9000]]), levels, np.zeros(3)).round(6).tolist()
    [[2.0, 5.0, 9.0]]
    """
    normalised = np.full(matrix.shape, np.nan)
    known = np.empty(0, int)
    for sample, row in zip(np.ascontiguousarray(matrix), normalised, strict=True):
        present = np.flatnonzero(~np.isnan(sample))
        if not len(present):
            continue
        if not np.array_equal(present, known):
            known, own = present, levels[present]
            pooled = np.sort(own[:, None] + deviations[present, None] * OCTILES, axis=None)
            quantiles = pooled.reshape(len(present), -1).mean(axis=1)
            trend = own - own.mean()
            trend /= max(np.sqrt(trend @ trend + deviations[present] @ deviations[present]), 1e-12)
        ranked = _by_rank(sample[present], quantiles)
        row[present] = ranked - trend * (trend @ (ranked - own))
    return normalised


def _by_rank(sample: np.ndarray, quantiles: np.ndarray) -> np.ndarray:
    order = np.argsort(sample)
    starts = np.flatnonzero(np.diff(sample[order], prepend=-np.inf))
    ties = np.diff(starts, append=len(sample))
    ranked = np.empty(len(sample))
    ranked[order] = np.repeat(np.add.reduceat(quantiles, starts) / ties, ties)
    return ranked


def _moments(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, deviation and count, without NumPy's warnings for empty ones."""
    measured = ~np.isnan(matrix)
    counts = measured.sum(axis=0)
    means = matrix.sum(axis=0, where=measured) / np.maximum(counts, 1)
    squares = np.square(matrix - means).sum(axis=0, where=measured)
    return means, np.sqrt(squares / np.maximum(counts - 1, 1)), counts


def _known_mean(matrix: np.ndarray) -> np.ndarray:
    measured = ~np.isnan(matrix)
    return matrix.sum(axis=1, where=measured) / np.maximum(measured.sum(axis=1), 1)
