"""Subtypes within a class: a hidden discrete node that is a parent of every eigengene."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from sklearn.mixture import GaussianMixture

from eigenvote.errors import InputError
from eigenvote.networks.softmax import log_softmax

MAX_SUBTYPES = 6
MIN_SUBTYPE_SIZE = 5
EM_RESTARTS = 10


@dataclass(frozen=True)
class Subtypes:
    shares: np.ndarray
    """Largest first."""
    means: pd.DataFrame
    """Subtypes x eigengenes."""
    covariance: np.ndarray
    """Shared by the subtypes, so that eigengenes that merely correlate do not pass for subtypes."""

    def posterior(self, eigengenes: pd.DataFrame) -> pd.DataFrame:
        """Samples x subtypes. Missing eigengenes are marginalised out."""
        scores = []
        for sample in eigengenes[self.means.columns].to_numpy():
            seen = ~np.isnan(sample)
            gaps = (sample - self.means.to_numpy())[:, seen].T
            distances = (gaps * np.linalg.solve(self.covariance[np.ix_(seen, seen)], gaps)).sum(axis=0)
            scores.append(np.log(self.shares) - distances / 2)
        posteriors = np.exp(log_softmax(np.reshape(scores, (-1, len(self.shares)))))
        return pd.DataFrame(posteriors, eigengenes.index, self.means.index)


def fit_subtypes(eigengenes: pd.DataFrame, *, count: int | str, seed: int) -> Subtypes:
    """Fit the node by EM. With `count` "auto", BIC chooses from one to six subtypes.

    Only fits in which every subtype is the likeliest for at least five samples are considered.
    """
    most = len(eigengenes) // MIN_SUBTYPE_SIZE
    counts = range(1, min(most, MAX_SUBTYPES) + 1) if count == "auto" else [int(count)]
    if not counts or counts[-1] > most:
        raise InputError(too_few_for_subtypes(len(eigengenes)))
    values = eigengenes.fillna(0).to_numpy()
    starts = np.random.SeedSequence(seed).generate_state(EM_RESTARTS)
    fits = (
        GaussianMixture(each, covariance_type="tied", reg_covar=0.02, max_iter=500, random_state=start)
        for each in counts
        for start in starts
    )
    filled = [
        mixture
        for mixture in fits
        if np.bincount(mixture.fit_predict(values), minlength=mixture.n_components).min() >= MIN_SUBTYPE_SIZE
    ]
    if not filled:
        raise InputError(
            f"subtypes: no {count} subtypes of at least {MIN_SUBTYPE_SIZE} samples each were found. "
            "Lower subtypes.count, or set it to auto."
        )
    best = min(filled, key=lambda mixture: mixture.bic(values))
    order = np.argsort(-best.weights_, kind="stable")
    means = pd.DataFrame(
        best.means_[order], pd.RangeIndex(1, len(order) + 1, name="subtype"), eigengenes.columns
    )
    return Subtypes(best.weights_[order], means, best.covariances_)


def too_few_for_subtypes(size: int) -> str:
    return (
        f"subtypes: the class has {size} training samples, and each subtype needs {MIN_SUBTYPE_SIZE}. "
        "Lower subtypes.count, or choose a larger class."
    )
