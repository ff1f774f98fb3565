"""Replace each sample's values by the training values of the same rank, over the same genes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.records import saved_as


@saved_as("rank-scale")
@dataclass(frozen=True)
class RankScale:
    quantiles: pd.DataFrame
    """Quantiles x genes, in training. Pooled over any set of genes, they give that set's distribution."""

    def apply(self, values: pd.DataFrame) -> pd.DataFrame:
        """Map each sample alone, over the genes that it has. Tied values share their mean rank.

        Platforms agree only loosely on which genes are high, so on a new one the high genes would all seem
        lowered and the low ones raised. That trend along the training levels is taken out.
        """
        quantiles = self.quantiles[values.columns].to_numpy()
        mapped = np.full(values.shape, np.nan)
        levels = quantiles.mean(axis=0)
        known = np.empty(0, int)
        targets = trend = np.empty(0)
        for row, sample in enumerate(np.ascontiguousarray(values.to_numpy())):
            present = np.flatnonzero(~np.isnan(sample))
            if row == 0 or not np.array_equal(present, known):
                known = present
                targets = np.sort(quantiles[:, present], axis=None).reshape(-1, len(quantiles)).mean(axis=1)
                trend = levels[present] - levels[present].sum() / max(len(present), 1)
                trend /= max(np.linalg.norm(trend), 1e-12)
            _, groups, sizes = np.unique(sample[present], return_inverse=True, return_counts=True)
            ranked = targets[sizes.cumsum() - (sizes + 1) // 2][groups]
            mapped[row, present] = ranked - trend * (trend @ (ranked - levels[present]))
        return pd.DataFrame(mapped, values.index, values.columns)

    def agreement(self, values: pd.DataFrame) -> pd.Series:
        """Each sample's correlation with the training levels of the same genes; 0 where it has none."""
        levels = self.quantiles[values.columns].mean().to_numpy()
        missing = np.isnan(values.to_numpy())
        seen = np.where(missing, 0, values.to_numpy())
        counts, level_sums, level_squares = (~missing @ np.vander(levels, 3, increasing=True)).T
        sums = seen.sum(axis=1)
        together = counts * (seen @ levels) - sums * level_sums
        apart = (counts * np.einsum("ij,ij->i", seen, seen) - sums**2) * (
            counts * level_squares - level_sums**2
        )
        return pd.Series(together / np.sqrt(np.abs(apart)).clip(1e-6), values.index)
