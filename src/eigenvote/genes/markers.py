"""The genes that best tell each class from the rest."""

import numpy as np

MEMBERS = 300  # far more than carry the weight, so that a platform without the best genes has stand-ins
SHARPNESS = 4
LARGEST_EFFECT = 4 / 3  # t / sqrt(n) at a correlation of 0.8; beyond it a few genes would take all the weight
SPREAD_POWER = 0.35  # of two equally significant genes, the one that varies more travels better
RIDGE = 2400  # divided by the samples: few of them cannot tell which genes repeat one another


def class_contrasts(genes: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Genes x contrasts: the t statistic of a class against the rest. Two classes need only one contrast.

    `genes` is samples x genes, standardised, and may hold NaN.
    """
    codes = np.arange(classes.max() + 1)
    inside = np.equal.outer(classes, codes[1:] if len(codes) == 2 else codes).astype(float)
    measured = ~np.isnan(genes.T)
    filled = np.where(measured, genes.T, 0)
    total, size = filled.sum(axis=1, keepdims=True), np.maximum(measured.sum(axis=1, keepdims=True), 1)
    size_inside = measured @ inside
    excess = filled @ inside - total * size_inside / size
    balance = np.maximum(size_inside * (1 - size_inside / size), 0.5)
    scatter = np.einsum("ij,ij->i", filled, filled)[:, None] - total**2 / size
    # One pseudo-sample of the gene's overall variance keeps a perfect split finite.
    variance = (scatter - excess**2 / balance + 1) / np.maximum(size - 1, 1)
    return excess / np.sqrt(balance * variance)


def strongest(contrasts: np.ndarray, count: int) -> np.ndarray:
    """The contrasts with all but each one's `count` largest set to 0."""
    ranks = np.argsort(np.argsort(-np.abs(contrasts), axis=0, kind="stable"), axis=0)
    return np.where(ranks < count, contrasts, 0)


def marker_weights(genes: np.ndarray, classes: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Genes x contrasts: a ridge regression of each class against the rest on its best genes.

    A gene's prior variance grows as (|t| x deviation^0.35)^4. With few samples the weights follow that
    ranking, like a signed gene score; with many they also discount what the genes say twice.
    `genes` is samples x standardised genes, and `deviations` are the genes' own before that.
    """
    contrasts = np.minimum(np.abs(class_contrasts(genes, classes)), LARGEST_EFFECT * np.sqrt(len(genes)))
    evidence = contrasts * deviations[:, None] ** SPREAD_POWER
    priors = strongest(evidence, MEMBERS) ** SHARPNESS
    targets = np.eye(classes.max() + 1)[classes, -priors.shape[1] :]
    weights = np.zeros(priors.shape)
    for contrast, prior in enumerate(priors.T):
        members = np.flatnonzero(prior)
        scales = np.sqrt(prior[members] / prior.sum())
        scaled = np.nan_to_num(genes[:, members]) * scales
        scaled -= scaled.mean(axis=0)
        gram = scaled.T @ scaled + RIDGE / len(genes) * np.eye(len(members))
        weights[members, contrast] = scales * np.linalg.solve(gram, scaled.T @ targets[:, contrast])
    return weights
