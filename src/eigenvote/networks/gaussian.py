"""A Bayesian network of linear Gaussian eigengenes, with a softmax class node as its sink."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.networks.gaussian_search import JITTER
from eigenvote.networks.softmax import fit_softmax
from eigenvote.networks.voter import EFFECT
from eigenvote.records import saved_as

CONSENSUS = 0.5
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


def majority_arcs(shares: np.ndarray, nodes: pd.Index) -> pd.DataFrame:
    """The arcs that most networks have, strongest first. `shares` is source x target, Effect last."""
    names = np.array([*nodes, EFFECT], dtype=object)
    sources, targets = np.nonzero(shares > CONSENSUS)
    arcs = pd.DataFrame(
        {"source": names[sources], "target": names[targets], "strength": shares[sources, targets]}
    )
    return arcs.sort_values("strength", ascending=False, kind="stable", ignore_index=True)


def fit_parameters(values: np.ndarray, classes: np.ndarray, class_count: int, shares: np.ndarray) -> dict:
    """The distributions of the network that has the majority's arcs, as fields of a GaussianVoter."""
    nodes = values.shape[1]
    covariance = np.cov(values, rowvar=False, bias=True) + JITTER * np.eye(nodes)
    joined = shares[:-1] > CONSENSUS
    slopes = np.zeros((nodes, nodes))
    for child in range(nodes):
        parents = joined[:, child]
        slopes[parents, child] = np.linalg.solve(
            covariance[np.ix_(parents, parents)], covariance[parents, child]
        )
    coefficients = np.zeros((nodes, class_count))
    coefficients[joined[:, -1]], intercepts = fit_softmax(values[:, joined[:, -1]], classes, class_count)
    return {
        "means": values.mean(axis=0),
        "slopes": slopes,
        "variances": np.diag(covariance) - (slopes * covariance).sum(axis=0),
        "coefficients": coefficients,
        "intercepts": intercepts,
    }
