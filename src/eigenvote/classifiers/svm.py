"""Support vector machines with e1071's defaults: cost 1, gamma 1 / features, degree 3, coef0 0."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
lazy from sklearn.svm import SVC

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.networks.softmax import fit_softmax
from eigenvote.records import saved_as


@saved_as("support-vectors")
@dataclass(frozen=True)
class SupportVectors:
    kernel: str
    signature: tuple[str, ...]
    vectors: np.ndarray
    """Support vectors x features."""
    weights: np.ndarray
    """Support vectors x pairs of classes."""
    intercepts: np.ndarray
    contests: np.ndarray
    """Pairs x classes: 1 for the class that a positive decision value favours, -1 for the other."""
    slope: float
    """Log odds for each unit of decision value."""

    def decisions(self, profiles: Profiles) -> np.ndarray:
        """Samples x pairs of classes; positive values favour the later class of the pair."""
        features = profiles.filled(self.signature)
        return _kernel(self.kernel, features, self.vectors) @ self.weights + self.intercepts

    def predict(self, profiles: Profiles) -> Prediction:
        """Pairwise log odds are coupled as in Price et al. (1995); calls are libsvm's pairwise vote."""
        margins = self.decisions(profiles)[:, :, None] * self.contests
        involved = self.contests != 0
        log_odds_against = np.where(involved, -self.slope * margins, -np.inf)
        scores = -np.logaddexp.reduce(log_odds_against, axis=1, initial=0)
        probabilities = Prediction.from_log_scores(scores).probabilities
        return Prediction(probabilities, (margins > 0).sum(axis=1).argmax(axis=1))


def fit_svm(examples: Examples, *, kernel: str, top_genes: int = 0) -> SupportVectors:
    """A `radial`, `linear` or `polynomial` machine on the eigengenes, or on the most significant genes."""
    signature = tuple(examples.profiles.genes.columns[:top_genes])
    features = examples.profiles.filled(signature)
    gram = _kernel(kernel, features, features)
    pairs = list(combinations(range(examples.class_count), 2))
    weights = np.zeros((len(features), len(pairs)))
    intercepts = np.zeros(len(pairs))
    contests = np.zeros((len(pairs), examples.class_count))
    for pair, (earlier, later) in enumerate(pairs):
        rows = np.flatnonzero(np.isin(examples.classes, (earlier, later)))
        machine = SVC(kernel="precomputed").fit(gram[np.ix_(rows, rows)], examples.classes[rows])
        weights[rows[machine.support_], pair] = machine.dual_coef_[0]
        intercepts[pair] = machine.intercept_[0]
        contests[pair, [earlier, later]] = -1, 1

    # Platt's sigmoid without its intercept, so that the probability passes a half where the call changes.
    sides = contests.T[examples.classes]
    margins = ((gram @ weights + intercepts) * sides)[sides != 0]
    mirrored = np.concatenate([margins, -margins])[:, None]
    coefficients, _ = fit_softmax(mirrored, np.repeat([1, 0], len(margins)), 2)
    slope = max(float(coefficients[0, 1] - coefficients[0, 0]), 1.0)
    used = weights.any(axis=1)
    return SupportVectors(kernel, signature, features[used], weights[used], intercepts, contests, slope)


def _kernel(name: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    products = left @ right.T
    gamma = 1 / left.shape[1]
    if name == "linear":
        return products
    if name == "polynomial":
        return (gamma * products) ** 3
    return np.exp(gamma * (2 * products - (left**2).sum(axis=1)[:, None] - (right**2).sum(axis=1)))
