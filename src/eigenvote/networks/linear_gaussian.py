"""A linear Gaussian Bayesian network whose root is the class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenvote.records import saved_as

WEAKEST = 0.002  # partial correlation
PARENTS = 3  # besides Effect, for each class but one: enough to discount what modules say twice
MOST_PARENTS = 12


@saved_as("linear-gaussian")
@dataclass(frozen=True)
class LinearGaussian:
    """Each node is normal, about its class's offset plus a weighted sum of its other parents.

    Attributes
    ----------
    offsets : ndarray of shape (classes, nodes)
    arcs : ndarray of shape (arcs, 2)
        The positions of parent and child.
    coefficients : ndarray of shape (arcs,)
    variances : ndarray of shape (nodes,)
    """

    offsets: np.ndarray
    arcs: np.ndarray
    coefficients: np.ndarray
    variances: np.ndarray

    @cached_property
    def slopes(self) -> np.ndarray:
        """Nodes x classes. Up to a constant, a class's log likelihood is nodes @ slopes + intercepts."""
        own = (self.offsets / self.variances).T
        slopes = own.copy()
        np.subtract.at(slopes, self.arcs[:, 0], self.coefficients[:, None] * own[self.arcs[:, 1]])
        return slopes

    @property
    def intercepts(self) -> np.ndarray:
        return -(self.offsets**2 / self.variances).sum(axis=1) / 2

    @property
    def correlations(self) -> np.ndarray:
        """By arc: the correlation of its ends within a class."""
        weights = np.zeros((len(self.variances),) * 2)
        weights[*self.arcs.T] = self.coefficients
        paths = np.linalg.inv(np.eye(len(weights)) - weights)
        covariance = paths.T * self.variances @ paths
        return covariance[*self.arcs.T] / np.sqrt(covariance.diagonal()[self.arcs].prod(axis=1))

    def scores(self, nodes: np.ndarray) -> np.ndarray:
        """Samples x classes: the log likelihoods of samples x nodes, less their mean over the classes."""
        scores = nodes @ self.slopes + self.intercepts
        return scores - scores.mean(axis=1, keepdims=True)

    def compared(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By sample: the two classes that its score compares. Of more than two, the best and the next."""
        scores = self.scores(nodes)
        order = np.argsort(scores if scores.shape[1] > 2 else np.zeros(scores.shape), kind="stable")
        return order[:, -1], order[:, -2]


def fit_linear_gaussian(means: np.ndarray, covariance: np.ndarray) -> LinearGaussian:
    """Learn the arcs and the parameters from the nodes' moments.

    Nodes are taken in order of how well they tell the classes apart. Each gains parents from those before
    it, the best first, by partial correlation. The covariance is already shrunk, so even a weak arc
    is worth keeping.

    Parameters
    ----------
    means : ndarray of shape (classes, nodes)
    covariance : ndarray of shape (nodes, nodes)
        Within classes; positive definite.

    Returns
    -------
    LinearGaussian

    Examples
    --------
    >>> network = fit_linear_gaussian(np.array([[-1, -0.5], [1, 0.5]]), np.array([[1, 0.5], [0.5, 1]]))
    >>> network.arcs.tolist(), network.slopes[:, 1].tolist()
    ([[0, 1]], [1.0, 0.0])
    """
    order = np.argsort(-means.var(axis=0) / covariance.diagonal(), kind="stable")
    offsets, variances = means.astype(float), covariance.diagonal().astype(float)
    most = min(PARENTS * (len(means) - 1), MOST_PARENTS)
    arcs: list[tuple[int, int]] = []
    coefficients: list[float] = []
    for position, node in enumerate(order[1:], 1):
        if parents := _best_parents(covariance, node, order[:position], most):
            weights = np.linalg.solve(covariance[np.ix_(parents, parents)], covariance[parents, node])
            offsets[:, node] -= means[:, parents] @ weights
            variances[node] -= covariance[node, parents] @ weights
            arcs += [(parent, node) for parent in parents]
            coefficients += weights.tolist()
    return LinearGaussian(offsets, np.array(arcs, int).reshape(-1, 2), np.array(coefficients), variances)


def _best_parents(covariance: np.ndarray, node: int, candidates: np.ndarray, most: int) -> list[int]:
    """Forward selection by partial correlation."""
    shared, spreads = covariance[node, candidates], covariance[candidates, candidates]
    left, parents = covariance[node, node], list[int]()
    explained = np.empty((0, len(candidates)))
    while len(parents) < min(most, len(candidates)):
        gains = shared**2 / spreads.clip(1e-9)
        best = gains.argmax()
        if gains[best] < left * WEAKEST**2:
            break
        parents.append(int(candidates[best]))
        part = (covariance[parents[-1], candidates] - explained[:, best] @ explained) / np.sqrt(spreads[best])
        shared = shared - part * shared[best] / np.sqrt(spreads[best])
        left, spreads, explained = left - gains[best], spreads - part**2, np.vstack([explained, part])
    return parents
