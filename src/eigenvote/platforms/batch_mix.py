"""Find, without labels, where a batch lies among the classes, from the shape of its scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigenvote.records import saved_as

MIXES = 120  # candidates besides the even mix, which is as likely beforehand as all of them together
SEPARATIONS = np.exp(0.4 * np.array([-1.28, -0.52, 0, 0.52, 1.28]))  # against training: a log-normal's fifths
TAILS = 12  # Student's degrees of freedom, so that a few outliers do not pass for a class
BLUR = 0.05  # of the variance between classes, which a new platform adds within them
MOST_SAMPLES = 500  # beyond these, the shape is known better than it can be modelled


@dataclass(frozen=True)
class BatchMix:
    """A posterior over a batch's class mix and separation.

    Attributes
    ----------
    shares : ndarray of shape (classes,)
    centre : ndarray of shape (classes,)
        The batch's mean scores, as seen from the point halfway between the classes.
    gain : float
        The distance between the classes, as a share of that in training.
    evidence : float
        The log Bayes factor of a mix of classes against a single one.
    """

    shares: np.ndarray
    centre: np.ndarray
    gain: float
    evidence: float


@saved_as("score-shapes")
@dataclass(frozen=True)
class ScoreShapes:
    """Where held-out training samples scored. The first class's score is left out, as a row adds up to 0.

    Attributes
    ----------
    means : ndarray of shape (classes, classes - 1)
    covariance : ndarray of shape (classes - 1, classes - 1)
        Within a class.
    auc : float
    """

    means: np.ndarray
    covariance: np.ndarray
    auc: float

    @classmethod
    def fit(cls, scores: np.ndarray, classes: np.ndarray, auc: float) -> Self:
        """From samples x classes."""
        groups = [scores[classes == code, 1:] for code in range(scores.shape[1])]
        means = np.array([group.mean(axis=0) for group in groups])
        within = np.mean([_covariance(group) for group in groups], axis=0) + BLUR * _covariance(means)
        floor = 1e-6 * np.trace(within) + 1e-24
        return cls(means - means.mean(axis=0), within + floor * np.eye(len(within)), auc)

    def estimate(self, scores: np.ndarray) -> BatchMix:
        """Judge each candidate mix and separation by how well the batch's scores fit it.

        Their centre and spread say nothing, as the platform sets them. So they are first moved to those
        that the candidate implies.

        Parameters
        ----------
        scores : ndarray of shape (samples, classes)

        Returns
        -------
        BatchMix

        Examples
        --------
        >>> classes = np.arange(200) % 2
        >>> scores = np.outer(np.random.default_rng(0).normal(6 * classes), [-1, 1])
        >>> shapes = ScoreShapes.fit(scores, classes, 1.0)
        >>> shapes.estimate(scores[(classes == 1) | (np.arange(200) < 50)]).shares.round(1).tolist()
        [0.2, 0.8]
        >>> shapes.estimate(scores[classes == 1]).evidence < 0
        True
        """
        colouring = np.linalg.cholesky(self.covariance)
        whitening, size = np.linalg.inv(colouring).T, len(colouring)
        points = (scores[:, 1:] - scores[:, 1:].mean(axis=0)) @ whitening
        points = points[np.argsort(points[:, 0], kind="stable")][:: -(-len(points) // MOST_SAMPLES)]
        mixes, priors = _candidates(len(self.means))
        means = SEPARATIONS[:, None, None] * (self.means @ whitening)
        centres = mixes @ means
        variances = size + (means**2).sum(axis=2) @ mixes.T - (centres**2).sum(axis=2)
        stretches = np.sqrt(variances / max((points**2).sum(axis=1).mean(), 1e-12))

        fits = len(points) * size * np.log(stretches) + np.log(priors / len(SEPARATIONS))
        for fit, own, centre, stretch in zip(fits, means, centres, stretches, strict=True):
            moved = centre[:, None] + stretch[:, None, None] * points
            squares = (moved**2).sum(axis=2, keepdims=True) - 2 * moved @ own.T + (own**2).sum(axis=1)
            fit += np.log((_density(squares, size) * mixes[:, None]).sum(axis=2).clip(1e-300)).sum(axis=1)
        # A single class is taken to be halfway between the batch's shape and that of a class in training.
        spread = (_covariance(points) + (points.var(axis=0).mean() + 1e-12) * np.eye(size)) / 2
        single = np.log(_density((points @ np.linalg.inv(spread) * points).sum(axis=1), size)).sum()
        single -= len(points) * np.linalg.slogdet(spread)[1] / 2

        total = np.logaddexp.reduce(fits, axis=None)
        weights = np.exp(fits - total)
        centre = np.einsum("sm,smc->c", weights / stretches, centres) @ colouring.T
        gain = (weights * SEPARATIONS[:, None] / stretches).sum()
        return BatchMix(
            weights.sum(axis=0) @ mixes, np.append(-centre.sum(), centre), float(gain), float(total - single)
        )


def _candidates(classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Mixes x classes, spread evenly over all that are possible, and each one's prior probability."""
    if classes == 2:
        shares = np.arange(0.5, MIXES / 3) / (MIXES / 3)
        mixes = np.column_stack([1 - shares, shares])
    else:
        mixes = np.random.default_rng(0).dirichlet(np.ones(classes), MIXES * min(classes - 2, 4))
    priors = np.append(np.full(len(mixes), 0.5 / len(mixes)), 0.5)
    return np.vstack([mixes, np.full(classes, 1 / classes)]), priors


def _density(squares: np.ndarray, size: int) -> np.ndarray:
    """Student's, with variance 1 and without its constant, at these squared distances."""
    return (1 + squares / (TAILS - 2)) ** (-(TAILS + size) / 2)


def _covariance(points: np.ndarray) -> np.ndarray:
    return np.atleast_2d(np.cov(points, rowvar=False, bias=True))
