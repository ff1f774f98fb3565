"""Turn a module network's scores into probabilities, as far as held-out samples bear them out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigenvote.classifiers.interface import HeldOut, Prediction
from eigenvote.cohorts.labels import class_code
from eigenvote.errors import InputError, listing
from eigenvote.genes.effects import random_effects_weights
from eigenvote.networks.softmax import log_softmax
from eigenvote.records import saved_as

SLOPES = np.geomspace(0.02, 20, 61)  # log odds for each deviation of the score, equally likely beforehand
INDEPENDENT = (
    0.5  # each pair of samples meets twice in cross-validation, which doubles a statistic's variance
)
SIGNAL = 3  # the Bayes factor against chance that counts as signal: "substantial" on Jeffreys's scale


@saved_as("calibration")
@dataclass(frozen=True)
class Calibration:
    """Probabilities are softmax(slope x scores + log prior).

    Attributes
    ----------
    slope : float
        Above 0, so that the probability rises with the score.
    prior : ndarray of shape (classes,)
        How common each class is taken to be.
    prior_name : str
        ``equal``, ``training``, or the stated prevalences.
    has_signal : bool
        Whether held-out samples were told apart better than by chance.
    """

    slope: float
    prior: np.ndarray
    prior_name: str
    has_signal: bool

    def predict(self, scores: np.ndarray) -> Prediction:
        """From samples x classes."""
        prediction = Prediction.from_log_scores(self.slope * scores + np.log(self.prior))
        return replace(prediction, scores=scores, prior=self.prior_name)


def fit_calibration(
    held_out: HeldOut, classes: np.ndarray, prior: np.ndarray, prior_name: str
) -> Calibration:
    """The posterior mean of the slope, with even odds beforehand that there is no signal at all.

    Classes weigh equally. Cohorts weigh as in a random-effects mean, so the more they disagree, the less
    sure the probabilities are.
    """
    scored = held_out.folds >= 0
    scores, classes, cohorts = held_out.scores[scored], classes[scored], held_out.cohorts[scored]
    spread = np.sqrt(2 * (scores**2).sum() / max(len(scores) * (scores.shape[1] - 1), 1)).clip(1e-9)
    own = np.arange(len(classes)), classes
    gains = np.array([log_softmax(slope * scores / spread)[own] for slope in SLOPES]) + np.log(len(prior))
    weights = INDEPENDENT * _balancing_weights(classes, cohorts)
    factor = np.logaddexp.reduce(gains @ weights) - np.log(len(SLOPES))
    evidence = gains @ (weights * _cohort_shares(scores[own] / spread, weights, cohorts))
    slope = np.average(SLOPES, weights=np.exp(evidence - evidence.max())) / (1 + np.exp(-factor))
    return Calibration(float(slope / spread), prior, prior_name, bool(factor > np.log(SIGNAL)))


def _balancing_weights(classes: np.ndarray, cohorts: np.ndarray) -> np.ndarray:
    """By sample. A cohort's add up to the size of a balanced cohort that would say as much."""
    weights = np.empty(len(classes))
    for cohort in np.unique(cohorts):
        inverse = 1 / np.bincount(classes[cohorts == cohort])[classes[cohorts == cohort]]
        weights[cohorts == cohort] = inverse * inverse.sum() / (inverse**2).sum()
    return weights


def _cohort_shares(margins: np.ndarray, weights: np.ndarray, cohorts: np.ndarray) -> np.ndarray:
    """By sample: the share of its cohort's precision that is left, given how far the cohorts disagree."""
    cohorts = np.unique(cohorts, return_inverse=True)[1]
    sizes = np.bincount(cohorts, weights)
    means = np.bincount(cohorts, weights * margins) / sizes
    precisions = sizes / max(np.average((margins - means[cohorts]) ** 2, weights=weights), 1e-9)
    return (random_effects_weights(means, precisions) / precisions)[cohorts]


def class_prior(
    setting: str | Mapping[Any, float] | None, class_names: tuple[str, ...], classes: np.ndarray
) -> tuple[np.ndarray, str]:
    """The shares that `networks.prior` stands for, and their name. One unstated class takes what is left."""
    if setting is None or isinstance(setting, str):
        counts = np.bincount(classes) if setting == "training" else np.ones(len(class_names))
        return counts / counts.sum(), setting or "equal"
    shares = np.zeros(len(class_names))
    for name, share in setting.items():
        shares[class_code(name, class_names, setting="networks.prior")] = share
    if (shares == 0).sum() == 1:
        shares[shares == 0] = 1 - shares.sum()
    if shares.min() <= 0 or abs(shares.sum() - 1) > 0.02:
        raise InputError(
            f"networks.prior: give each of {listing(class_names, limit=20)} a share above 0, so that they "
            "add up to 1. One class may be left out, and takes the rest."
        )
    shares /= shares.sum()
    return shares, ", ".join(f"{name} {share:.3g}" for name, share in zip(class_names, shares, strict=True))
