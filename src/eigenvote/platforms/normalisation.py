"""Bring a platform's samples onto a common scale, each on its own and without labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyvander

from eigenvote.cohorts.scale import FEWEST_TO_RANK
from eigenvote.io.arrays import with_columns
from eigenvote.records import saved_as

# The means of the eighths of a normal distribution, which stand for a gene's values over a cohort.
OCTILES = np.array([-1.647, -0.895, -0.491, -0.158, 0.158, 0.491, 0.895, 1.647])
FEWEST_RATIOS = 200  # genes; fewer ratios are a panel, whose genes may well all move together
FEWEST_FOR_CURVE = 100  # genes; among fewer, a cubic trend would follow the signal
REAL_LEVELS = 0.02  # of a gene's variance; levels that differ by less may only mirror the class mix
USUAL = 2  # times the mean variance: as far out as a platform's own samples usually get
OFFSETS = 3  # times the excess variance, as neighbouring genes share their offsets and these do not cancel
BLOCK = 256  # genes a step, so that the scratch arrays stay in cache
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
        if not usable.all():
            matrix, levels, deviations = matrix[:, usable], levels[usable], deviations[usable]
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
        matrix = np.subtract(matrix, centres, out=matrix if ranked else None)
        z_scores = pd.DataFrame(np.divide(matrix, spreads, out=matrix), values.index, genes, copy=False)
        return cls(pd.DataFrame(moments, genes), ranked, ranked and absolute), z_scores

    def shifted(self, shifts: pd.Series) -> Self:
        """With these z-scores, by gene, as the new zeros."""
        return replace(
            self, moments=self.moments.assign(shift=shifts.reindex(self.moments.index, fill_value=0))
        )

    def apply(self, values: pd.DataFrame, genes: pd.Index) -> pd.DataFrame:
        """Standardise samples of this platform, each on its own.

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
        shared, gaps = self._gaps(values)
        z_scores = gaps / shared["spread"].to_numpy() - shared["shift"].to_numpy()
        return with_columns(pd.DataFrame(z_scores, values.index, shared.index, copy=False), genes)

    def place(self, values: pd.DataFrame, genes: pd.Index) -> tuple[pd.DataFrame, np.ndarray]:
        """Standardise samples of any platform with levels, each on its own.

        Another platform adds an offset to each gene, so its samples lie much further from the centres than
        this one's do. That excess is taken as noise, which shrinks each z-score towards the training mean.

        Parameters
        ----------
        values, genes
            As for `apply`, whose result a sample without such noise gets.

        Returns
        -------
        z_scores : DataFrame of shape (samples, genes)
        foreignness : ndarray of shape (samples,)
            The noise's share of a typical gene's variance, from 0 to 1.
        """
        shared, gaps = self._gaps(values)
        spreads, shifts = shared["spread"].to_numpy(), shared["shift"].to_numpy()
        typical = self.moments["spread"].median()
        noise = OFFSETS * _known_mean(gaps**2 - USUAL * spreads**2).clip(0)[:, None] * self.has_levels
        foreignness = noise / (noise + typical**2)
        if len(self.moments) >= FEWEST_FOR_CURVE:
            # Platforms also differ in how they show the genes that vary most.
            widths = np.log(spreads + typical / 3)
            widths = np.where(np.isnan(gaps), np.nan, widths)
            widths -= _known_mean(widths)[:, None]
            widths *= (~np.isnan(gaps)).sum(axis=1, keepdims=True) >= FEWEST_FOR_CURVE
            gaps -= (
                foreignness
                * widths
                * (_known_mean(gaps * widths) / _known_mean(widths**2).clip(1e-12))[:, None]
            )
        wanted = shared.index.isin(genes)
        own = spreads[wanted] / np.sqrt(spreads[wanted] ** 2 + noise)
        z_scores = own * (gaps[:, wanted] / spreads[wanted] - own * shifts[wanted])
        placed = pd.DataFrame(z_scores, values.index, shared.index[wanted], copy=False)
        return with_columns(placed, genes), foreignness[:, 0]

    def agreement(self, values: pd.DataFrame) -> pd.Series:
        """Each sample's correlation with this platform's levels; 0 where it has none."""
        shared, matrix = self._shared(values)
        levels = np.where(np.isnan(matrix), np.nan, shared["level"].to_numpy())
        sample, levels = (each - _known_mean(each)[:, None] for each in (matrix, levels))
        apart = np.sqrt(_known_mean(sample**2) * _known_mean(levels**2))
        return pd.Series(_known_mean(sample * levels) / apart.clip(1e-12), values.index)

    def _gaps(self, values: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        shared, matrix = self._shared(values)
        levels, deviations, centres = shared[["level", "deviation", "centre"]].to_numpy().T
        return shared, (normalise(matrix, levels, deviations) if self.ranked else matrix) - centres

    def _shared(self, values: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        columns = values.columns.get_indexer(self.moments.index)
        return self.moments[columns >= 0], values.to_numpy(float)[:, columns[columns >= 0]]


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
    normalised = np.array(matrix, float, order="C")
    known = np.empty(0, bool)
    pooled = (levels[:, None] + deviations[:, None] * OCTILES).ravel()
    order = np.argsort(pooled)
    pooled, owners = pooled[order], order // len(OCTILES)
    for sample in normalised:
        if not (measured := ~np.isnan(sample)).any():
            continue
        if not np.array_equal(measured, known):
            known, present = measured, slice(None) if measured.all() else np.flatnonzero(measured)
            own = levels[present]
            quantiles = pooled[measured[owners]].reshape(len(own), -1) @ np.ones(len(OCTILES)) / len(OCTILES)
            trends = _trends(own, deviations[present])
        ranked = _by_rank(sample[present], quantiles)
        sample[present] = ranked - (trends @ (ranked - own)) @ trends
    return normalised


def _trends(levels: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Orthogonal polynomials of the levels, as rows. Their squared length is the share to be removed."""
    spread = max(levels.std(), 1e-12)
    powers = polyvander((levels - levels.mean()) / spread, 3 if len(levels) >= FEWEST_FOR_CURVE else 1)
    lengths, directions = np.linalg.eigh(powers.T @ powers)
    usable = lengths > 1e-9 * lengths[-1]
    share = spread**2 / (spread**2 + REAL_LEVELS * np.mean(deviations**2))
    return (directions[:, usable] * np.sqrt(share / lengths[usable])).T @ powers.T


def _by_rank(sample: np.ndarray, quantiles: np.ndarray) -> np.ndarray:
    # Sorting is several times faster than argsort, so each value carries its position in its last bits.
    position_bits = (1 << len(sample).bit_length()) - 1
    keys = sample.view(np.int64) & ~position_bits | np.arange(len(sample))
    keys.view(float).sort()
    ordered = (keys & ~position_bits).view(float)
    repeats = np.concatenate([[False], ordered[1:] == ordered[:-1], [False]])
    tied = np.flatnonzero(repeats[1:] | repeats[:-1])
    ties = np.cumsum(~repeats[tied]) - 1
    shared = quantiles.copy()
    shared[tied] = (np.bincount(ties, quantiles[tied]) / np.bincount(ties))[ties]
    ranked = np.empty(len(sample))
    ranked[keys & position_bits] = shared
    return ranked


def _moments(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, deviation and count, without NumPy's warnings for empty ones."""
    means, squares, counts = np.zeros((3, matrix.shape[1]))
    for start in range(0, matrix.shape[1], BLOCK):
        block = slice(start, start + BLOCK)
        values = matrix[:, block].copy(order="K")
        missing = np.nonzero(gaps) if (gaps := np.isnan(values)).any() else np.empty((2, 0), int)
        values[*missing] = 0
        counts[block] = len(values) - np.bincount(missing[1], minlength=values.shape[1])
        means[block] = values.sum(axis=0) / np.maximum(counts[block], 1)
        values -= means[block]
        values[*missing] = 0
        squares[block] = np.einsum("ij,ij->j", values, values)
    return means, np.sqrt(squares / np.maximum(counts - 1, 1)), counts


def _known_mean(matrix: np.ndarray) -> np.ndarray:
    measured = ~np.isnan(matrix)
    return matrix.sum(axis=1, where=measured) / np.maximum(measured.sum(axis=1), 1)
