"""What module detection returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Modules:
    labels: pd.Series
    """Each gene's module, numbered from 1 by falling size; 0 is unassigned."""
    power: float
    """The soft power that turned correlations into adjacencies."""
    power_fits: pd.DataFrame | None
    """One row a candidate: power, r_squared, slope, truncated_r_squared, mean_connectivity,
    median_connectivity, max_connectivity. Of several cohorts, the one that fits that power worst.
    None when the power was given."""
    linkage: np.ndarray
    """The gene tree in SciPy's format; heights are 1 - topological overlap."""
    clustered: pd.Index
    """The genes that entered the tree: leaf i of `linkage` is `clustered[i]`."""
    notes: tuple[str, ...]
    """Sentences for the user on what was left out or fell back."""
