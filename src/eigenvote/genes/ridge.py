"""What each gene adds to all the others in telling a number."""

from dataclasses import replace

import numpy as np

from eigenvote.genes.effects import FUDGE, WINSOR, GeneEffects

LEAST_EXPLAINED = 0.01


def with_ridge(found: GeneEffects, deviations: np.ndarray, *, most_explained: float) -> GeneEffects:
    """Ridge regression on every gene, with the penalty that the marginal likelihood favours.

    Survival or age is rarely written in a few markers. Many genes each say a little, and a gene that says
    nothing alone may still cancel another's noise. Genes that hardly vary are penalised more.

    Parameters
    ----------
    found : GeneEffects
        From `numeric_effects`.
    deviations : ndarray of shape (cohorts, genes)
        Each gene's before it was standardised; NaN where the cohort lacks it.
    most_explained : float
        The largest share of the number's variance that the genes are allowed to explain.

    Returns
    -------
    GeneEffects
        With the size of each gene's weight as its evidence, and with the penalties. A discriminant of these
        effects is that regression.

    Examples
    --------
    >>> z_scores = np.random.default_rng(0).normal(size=(50, 4))
    >>> from eigenvote.genes.effects import numeric_effects
    >>> found = numeric_effects(z_scores, z_scores[:, 2], np.zeros(50, int), np.ones((1, 4)))
    >>> int(with_ridge(found, np.ones((1, 4)), most_explained=0.9).evidence.argmax())
    2
    """
    z_scores, target, cohorts = found.z_scores, found.design[:, 0], found.cohorts
    present = np.unique(cohorts)
    spreads = deviations[present]
    trust = np.nan_to_num(spreads / (spreads + FUDGE * np.nanmedian(spreads, axis=1, keepdims=True)))
    scales = trust.sum(axis=0) / np.maximum((trust > 0).sum(axis=0), 1)
    scales = (scales / np.linalg.norm(scales)).clip(1e-6)

    design = np.nan_to_num(z_scores.clip(-WINSOR, WINSOR), copy=False)
    for cohort in present:
        design[cohorts == cohort] -= design[cohorts == cohort].mean(axis=0)
    effects = target @ design / np.maximum((~np.isnan(z_scores)).sum(axis=0), 1)
    design *= scales
    # The smaller of the two Gram matrices has all that is needed.
    wide = design.shape[1] > len(design)
    variances, axes = np.linalg.eigh(design @ design.T if wide else design.T @ design)
    variances, axes = variances[variances > 1e-9], axes[:, variances > 1e-9]
    along = axes.T @ target if wide else axes.T @ (design.T @ target) / np.sqrt(variances)

    # A penalty is the ratio of the unexplained variance to the explained.
    penalties = np.geomspace(1 / most_explained - 1, 1 / LEAST_EXPLAINED - 1, 36)
    shrunk = variances / (variances + penalties[:, None])
    unexplained = (target @ target - shrunk @ along**2).clip(1e-12)
    evidence = (np.log1p(-shrunk).sum(axis=1) - (len(target) - len(present)) * np.log(unexplained)) / 2
    penalty = np.exp(np.average(np.log(penalties), weights=np.exp(evidence - evidence.max())))
    solved = along / (variances + penalty)
    weights = design.T @ (axes @ solved) if wide else axes @ (solved * np.sqrt(variances))
    return replace(
        found, effects=effects[None], evidence=np.abs(weights * scales)[None], penalties=penalty / scales**2
    )
