"""Estimate the effects of batches and covariates where they are confounded with the outcome.

Regressing on the nuisance alone takes part of the outcome's effect away with it. Protecting the outcome's
fitted effect, as limma's removeBatchEffect does, protects its sampling error too: the corrected values then
show the batch, and a classifier reads a confounded label from that. So only the part of the effect that is
expected to hold in new samples, its empirical Bayes estimate, is protected.
"""

import numpy as np

SIGN_FLIPS = 499
# Of a gene's true effect, in units of its estimate's sampling variance.
PRIOR_VARIANCES = np.array([0, *2.0 ** np.arange(-1, 9)])
EM_STEPS = 50
TOLERANCE = 1e-8


def nuisance_effects(
    values: np.ndarray, terms: np.ndarray, outcome: np.ndarray, patients: np.ndarray
) -> np.ndarray:
    """What one unit of each term adds to each gene.

    Parameters
    ----------
    values : ndarray of shape (samples, genes)
        NaN where missing.
    terms : ndarray of shape (samples, terms)
        Centred covariates and indicators of batches.
    outcome : ndarray of shape (samples, columns)
        Indicators of the classes, or a number; no columns where there is no outcome.
    patients : ndarray of shape (samples,)
        Integer codes from 0.

    Returns
    -------
    ndarray of shape (terms, genes)

    Examples
    --------
    >>> batch = np.array([[-0.5], [-0.5], [0.5], [0.5]])
    >>> nuisance_effects(np.array([[1.0], [2], [4], [5]]), batch, np.empty((4, 0)), np.arange(4)).round(6)
    array([[3.]])
    """
    design = np.column_stack([np.ones(len(terms)), terms])
    coefficients = _regress(design, values)
    basis = _orthonormal(design)
    free = outcome - basis @ (basis.T @ outcome)
    if not (contrasts := _orthonormal(free)).size:
        return coefficients[1:]

    residuals = np.nan_to_num(values - design @ coefficients)
    lengths = np.linalg.norm(residuals, axis=0)
    unit = residuals / np.where(lengths > TOLERANCE, lengths, np.inf)
    if not _beats_chance(unit, contrasts, basis, patients):
        return coefficients[1:]

    explained = np.minimum(((contrasts.T @ unit) ** 2).sum(axis=0), 1 - TOLERANCE)
    chi_squares = -(len(values) - basis.shape[1] - 1) * np.log1p(-explained)
    effects = np.linalg.pinv(free, TOLERANCE) @ residuals * _shrinkage(chi_squares, contrasts.shape[1])
    return (coefficients - _regress(design, outcome) @ effects)[1:]


def _regress(design: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each column on the samples that have it: filling gaps with a mean would leave part of a batch."""
    missing = np.isnan(values)
    coefficients = np.linalg.pinv(design, TOLERANCE) @ np.where(missing, 0, values)
    for gene in np.flatnonzero(missing.any(axis=0) & ~missing.all(axis=0)):
        seen = ~missing[:, gene]
        mean = values[seen, gene].mean()
        coefficients[:, gene] = np.linalg.lstsq(design[seen], values[seen, gene] - mean, TOLERANCE)[0]
        coefficients[0, gene] += mean
    return coefficients


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    vectors, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, sizes > TOLERANCE * sizes.max(initial=1)]


def _beats_chance(unit: np.ndarray, contrasts: np.ndarray, basis: np.ndarray, patients: np.ndarray) -> bool:
    """Whether the genes, on average or at best, follow the outcome more closely than under any sign flip.

    Co-expressed genes agree with a random label all at once, which would pass for a real effect if they
    were taken as independent. Flipping whole patients keeps their samples' likeness in the null too.
    """
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (SIGN_FLIPS + 1, patients.max() + 1))[:, patients]
    signs[0] = 1
    explained = np.zeros((len(signs), unit.shape[1]))
    for contrast in contrasts.T:
        flipped = signs * contrast
        flipped -= flipped @ basis @ basis.T
        flipped /= np.maximum(np.linalg.norm(flipped, axis=1, keepdims=True), TOLERANCE)
        explained += (flipped @ unit) ** 2
    return any(fit[0] > fit[1:].max() for fit in (explained.mean(axis=1), explained.max(axis=1)))


def _shrinkage(chi_squares: np.ndarray, freedom: int) -> np.ndarray:
    """The posterior mean's share of each estimate, under a mixture of centred normals fitted by EM."""
    variances = 1 + PRIOR_VARIANCES
    logs = -(freedom * np.log(variances) + chi_squares[:, None] / variances) / 2
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
    posterior = np.ones_like(likelihoods)
    for _ in range(EM_STEPS):
        posterior = likelihoods * posterior.mean(axis=0)
        posterior /= posterior.sum(axis=1, keepdims=True)
    return posterior @ (PRIOR_VARIANCES / variances)
