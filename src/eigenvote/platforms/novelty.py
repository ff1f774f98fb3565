"""How far from the training samples a sample may lie and still count as like them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.records import saved_as

MARGIN = 1.5


@saved_as("outlier-limits")
@dataclass(frozen=True)
class OutlierLimits:
    """Distances half as large again as the most remote training sample's."""

    gene_limit: float
    eigengene_limit: float

    @classmethod
    def fit(cls, genes: pd.DataFrame, eigengenes: pd.DataFrame) -> Self:
        return cls(MARGIN * distance(genes).max(), MARGIN * distance(eigengenes).max())

    def genes_beyond(self, genes: pd.DataFrame) -> pd.Series:
        return distance(genes) > self.gene_limit

    def eigengenes_beyond(self, eigengenes: pd.DataFrame, noise: pd.DataFrame | None) -> pd.Series:
        """`noise` is the variance that missing genes add to each."""
        return (
            distance(eigengenes if noise is None else eigengenes / np.sqrt(1 + noise)) > self.eigengene_limit
        )


def distance(standardised: pd.DataFrame) -> pd.Series:
    """Each sample's root mean square, over the values that it has."""
    return np.sqrt((standardised**2).mean(axis=1))
