"""What module detection returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Modules:
    """Co-expression modules, as `find_modules` gives them.

    Attributes
    ----------
    labels : Series
        Each gene's module, numbered from 1 by falling size; 0 is unassigned.
    power : float
        The soft power that turned correlations into adjacencies.
    power_fits : DataFrame or None
        WGCNA's `pickSoftThreshold` table: power, r_squared, slope, truncated_r_squared, mean_connectivity,
        median_connectivity, max_connectivity. Of several cohorts, each row is that of the one that fits
        worst. None when the power was given.
    linkage : ndarray of shape (genes - 1, 4)
        The gene dendrogram in SciPy's format; heights are 1 - topological overlap.
    clustered : Index
        The genes that entered the dendrogram: leaf i of `linkage` is `clustered[i]`.
    notes : tuple of str
        What was left out, and what fell back on a default.
    """

    labels: pd.Series
    power: float
    power_fits: pd.DataFrame | None
    linkage: np.ndarray
    clustered: pd.Index
    notes: tuple[str, ...]
