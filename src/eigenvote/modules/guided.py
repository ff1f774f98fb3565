"""Label-guided eigengenes, for the class signal that coexpression modules dilute or leave unassigned."""

import numpy as np
import pandas as pd

from eigenvote.cohorts.folds import assign_folds
from eigenvote.genes.markers import class_contrasts, strongest

MARKERS = "markers"
MEMBERS = 300  # far more than carry the weight, so that a platform without the best genes has stand-ins
SHARPNESS = 4
LARGEST_EFFECT = 4 / 3  # t / sqrt(n) at a correlation of 0.8; beyond it a few genes would take all the weight
SPREAD_POWER = 0.35  # of two equally significant genes, the one that varies more travels better
RIDGE = 2400  # divided by the samples: few of them cannot tell which genes repeat one another
FOLDS = 5


def marker_names(class_names: tuple[str, ...]) -> list[str]:
    return [MARKERS] if len(class_names) == 2 else [f"{MARKERS}_{name}" for name in class_names]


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


def cross_fitted_markers(
    genes: pd.DataFrame, classes: np.ndarray, patients: np.ndarray | None, deviations: np.ndarray
) -> np.ndarray:
    """Samples x contrasts: each sample's marker eigengenes under weights that were learned without it.

    They show how far apart the classes will lie in new samples, which the fitted values overstate.
    """
    values = genes.to_numpy()
    filled = np.nan_to_num(values)
    # A fixed deal, so that changing a study's seed does not redo its modules.
    folds = assign_folds(classes, patients, count=FOLDS, seed=0)
    scores = []
    for fold in range(FOLDS):
        learning = folds != fold
        # A class of one patient cannot be held out.
        learning |= ~np.isin(classes, classes[learning])
        sums = filled @ marker_weights(values[learning], classes[learning], deviations)
        scores.append((sums - sums[learning].mean(axis=0)) / sums[learning].std(axis=0, ddof=1).clip(1e-12))
    return np.array(scores)[folds, np.arange(len(folds))]
