"""Where each sample lies in eigengene space, and whether it stands apart from its cohort."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from eigenvote.platforms.novelty import distance
from eigenvote.settings.schema import TRAIN

FENCE = 3  # interquartile ranges above the upper quartile: Tukey's "far out"


def sample_quality(eigengenes: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Cohort, sample, pc1, pc2, distance and outlier, from each cohort's eigengenes.

    The components are the training cohort's. `distance` is the root mean square gap from the medians of the
    sample's own cohort, in training deviations.
    """
    training = eigengenes[TRAIN].fillna(0).to_numpy()
    axes = np.linalg.eigh(training.T @ training)[1][:, :-3:-1]
    axes = np.pad(axes * np.where(axes.sum(axis=0) < 0, -1, 1), [(0, 0), (0, 2 - axes.shape[1])])
    tables = {}
    for cohort, values in eigengenes.items():
        table = pd.DataFrame(values.fillna(0).to_numpy() @ axes, values.index, ["pc1", "pc2"])
        measured = values.dropna(axis=1, how="all")
        table["distance"] = distance(measured - measured.median())
        lower, upper = table["distance"].quantile([0.25, 0.75])
        tables[cohort] = table.assign(outlier=table["distance"] > upper + FENCE * (upper - lower))
    return pd.concat(tables, names=["cohort", "sample"]).reset_index()
