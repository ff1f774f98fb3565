"""The robust classifier of format 1: a vote of Gaussian networks on eigengenes, with Effect as their sink."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Prediction, Profiles
from eigenvote.networks.softmax import log_softmax
from eigenvote.networks.voter import EFFECT
from eigenvote.records import saved_as

UNMEASURED = 1e9  # a noise variance under which a value says nothing


@saved_as("gaussian-voter")
@dataclass(frozen=True)
class GaussianVoter:
    arcs: pd.DataFrame
    """Source, target and strength: the arcs of most bootstrap networks."""
    held_out: np.ndarray
    """By training example: true where this voter did not learn from it."""
    scores: np.ndarray
    """Each bootstrap network's gain in BIC over the empty graph, on its own resample."""
    means: np.ndarray
    slopes: np.ndarray
    """Parent x child: an eigengene deviates from its mean by these times its parents' deviations."""
    variances: np.ndarray
    """What its parents leave unexplained of each eigengene."""
    coefficients: np.ndarray
    """Eigengenes x classes: Effect's log odds, 0 for an eigengene that is not its parent."""
    intercepts: np.ndarray

    @property
    def parents(self) -> tuple[str, ...]:
        return tuple(self.arcs.loc[self.arcs["target"] == EFFECT, "source"])

    def logits(self, values: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Effect's logits (samples x classes), and their slopes (samples x eigengenes x classes).

        `values` measure the eigengenes with variances `noise`; NaN is no measurement. Conditioning the
        Gaussian nodes on them is exact. What stays uncertain flattens the logits, by MacKay's
        approximation 1 / sqrt(1 + pi v / 8).
        """
        paths = np.linalg.inv(np.eye(len(self.means)) - self.slopes)
        covariance = paths.T * self.variances @ paths
        with_logits = covariance @ self.coefficients
        patterns, pattern_of = np.unique(
            np.where(np.isnan(values), UNMEASURED, noise), axis=0, return_inverse=True
        )
        slopes = np.array([np.linalg.solve(covariance + np.diag(row), with_logits) for row in patterns])
        # The coefficients sum to 0 over classes, which makes this the mean variance of a pair's log odds.
        left = ((self.coefficients - slopes) * with_logits).sum(axis=(1, 2)) * 2 / (len(self.intercepts) - 1)
        flattening = (1 / np.sqrt(1 + np.pi * left / 8))[pattern_of, None]
        slopes = slopes[pattern_of] * flattening[:, :, None]
        usual = (self.means @ self.coefficients + self.intercepts) * flattening
        return usual + np.einsum("sn,snc->sc", np.nan_to_num(values - self.means), slopes), slopes


@saved_as("gaussian-vote")
@dataclass(frozen=True)
class GaussianVote:
    voters: tuple[GaussianVoter, ...]
    arcs: pd.DataFrame
    """Source, target and strength: the consensus of all voters' networks. For display only."""
    signature: tuple[str, ...] = ()

    def predict(self, profiles: Profiles) -> Prediction:
        """The voters' mean posterior, so that each counts by how sure it is."""
        return Prediction.most_probable(self._posteriors(profiles)[0].mean(axis=0))

    def predict_each(self, profiles: Profiles) -> tuple[Prediction, ...]:
        return tuple(map(Prediction.most_probable, self._posteriors(profiles)[0]))

    def contributions(self, profiles: Profiles) -> pd.DataFrame:
        """Samples x eigengenes: what each adds to the log odds of the call against the runner-up."""
        posteriors, slopes = self._posteriors(profiles)
        prediction = Prediction.most_probable(posteriors.mean(axis=0))
        rows = np.arange(len(slopes))
        rivals = prediction.probabilities.copy()
        rivals[rows, prediction.calls] = -1
        towards_call = slopes[rows, :, prediction.calls] - slopes[rows, :, rivals.argmax(axis=1)]
        return profiles.eigengenes.fillna(0) * towards_call

    def _posteriors(self, profiles: Profiles) -> tuple[np.ndarray, np.ndarray]:
        """Voters x samples x classes, and the voters' mean slopes."""
        values = profiles.eigengenes.to_numpy()
        noise = np.zeros(values.shape) if profiles.noise is None else profiles.noise.to_numpy()
        logits, slopes = zip(*(voter.logits(values, noise) for voter in self.voters), strict=True)
        return np.exp(log_softmax(np.array(logits))), np.mean(slopes, axis=0)
