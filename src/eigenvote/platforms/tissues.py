"""Tell from marker genes whether samples come from the tissue that a model learned.

A set of markers is either on or off in a sample, and each tissue has a prior for each set: its own is on,
another organ's is off, and stroma or immune cells may be either. docs/withheld.md gives the method's limits.
"""

from functools import cache

import numpy as np
import pandas as pd

from eigenvote.platforms.markers import CODING_GENES, Markers, marker_sets, percentiles

# `epithelium` and `stroma` stand for the tissues that have no markers of their own in the table.
EPITHELIA = ["breast", "intestine", "lung", "ovary_uterus", "pancreas", "prostate", "squamous", "stomach"]
EPITHELIA += ["thyroid", "urothelium", "epithelium"]
PARTLY_EPITHELIAL = ["adrenal", "kidney", "liver", "neuroendocrine", "placenta"]
NOT_EPITHELIAL = ["adipose", "blood", "brain", "lymphoid", "melanocyte", "muscle", "testis", "stroma"]
TISSUES = pd.Index([*EPITHELIA, *PARTLY_EPITHELIAL, *NOT_EPITHELIAL])
HOUSEKEEPING = "housekeeping"
# What the diseases of a tissue can look like. Besides, any tissue's tumours can lose its markers.
KINDRED = {
    "blood": ["lymphoid"],
    "breast": ["adipose"],
    "epithelium": EPITHELIA + PARTLY_EPITHELIAL,
    "lung": ["squamous"],
    "lymphoid": ["blood"],
    "neuroendocrine": ["adrenal", "brain"],
    "pancreas": ["intestine", "stomach"],
    "stomach": ["intestine"],
    "stroma": ["adipose", "muscle"],
    "urothelium": ["squamous"],
}
KINDRED_WEIGHT, UNMARKED_WEIGHT = 0.2, 0.1
LESSER_SHARE = 0.2  # of the commonest tissue's samples in a class, from which another counts as learned too
# The chance that a set is on: in its own tissue, in another, or from cells that biopsies often take along.
OWN, STRAY, BYSTANDER = 0.98, 0.003, 0.05

UNSELECTED_GENES = 4000  # fewer were picked for being expressed, so a low rank among them is not "off"
# A marker counts by the fourth power of its percentile, so that only the top fifth or so weighs.
POWER, ON_ABOVE = 4, 0.28
# Log odds for each unit of a set's mean above that. A set's genes move together, so their evidence saturates.
SLOPE, HALF_SATURATION = 30, 6
# How much a set's spread counts, against its level. Log ratios have little else.
SPREAD_BESIDE_LEVELS, SPREAD_ALONE = 0.4, 0.67
# How many times likelier a short list is to hold a marker that is on, and the most log odds that this gives.
ENRICHMENT, MOST_FROM_SELECTION = 3, 4


def sample_tissues(markers: Markers) -> np.ndarray:
    """Samples x tissues: each sample's posterior, from its own absolute levels."""
    return _posterior(_level_evidence(markers) + _selection_evidence(markers))


def cohort_tissue(markers: Markers, *, absolute: bool) -> np.ndarray:
    """The posterior of the tissue that most of a cohort comes from.

    Where levels say nothing, a tissue still shows in that its markers are among the most variable genes.
    """
    lowest, highest = _deciles(markers.values)
    standing = percentiles((highest - lowest)[None], markers.columns)
    # A marker can be high in every sample, so little spread says nothing.
    by_spread = _evidence(markers, standing).clip(0) * (SPREAD_BESIDE_LEVELS if absolute else SPREAD_ALONE)
    by_level = _level_evidence(markers).mean(axis=0)
    # Ratios to a pool of other tissues are high for the tissue's markers, but centred values are not.
    return _posterior(
        by_spread + (by_level if absolute else by_level.clip(0)) + _selection_evidence(markers)
    )[0]


def learned_tissues(markers: Markers, classes: np.ndarray, *, absolute: bool) -> np.ndarray:
    """By tissue: from 0 to 1, how far a model of this cohort may take it for its own."""
    weights = cohort_tissue(markers, absolute=absolute)
    weights /= weights.max()
    if absolute:
        sure = sample_tissues(markers) > 0.9
        for code in np.unique(classes):
            shares = sure[classes == code].mean(axis=0)
            weights[shares > max(LESSER_SHARE * shares.max(), LESSER_SHARE**2)] = 1
    return (weights[:, None] * _kinship()).max(axis=0)


def bayes_factors(posteriors: np.ndarray, learned: np.ndarray) -> np.ndarray:
    """How much likelier the evidence is if it comes from the learned tissues than from any tissue."""
    return posteriors @ learned / learned.mean()


def housekeeping_scores(markers: Markers) -> np.ndarray:
    """By sample: how high the housekeeping genes stand, as a z-score against a shuffled sample."""
    standing = markers.standing[:, markers.sets[HOUSEKEEPING].to_numpy() > 0]
    return np.nansum(standing - 0.5, axis=1) * np.sqrt(12 / np.isfinite(standing).sum(axis=1).clip(1))


def _deciles(values: np.ndarray) -> np.ndarray:
    """Each gene's first and last decile: a few biopsies that took another organ along do not move them."""
    ordered, last = np.sort(values, axis=0), (np.isfinite(values).sum(axis=0) - 1).clip(0)
    return np.take_along_axis(ordered, np.outer([0.1, 0.9], last).round().astype(int), axis=0)


def _evidence(markers: Markers, standing: np.ndarray) -> np.ndarray:
    """Rows x sets: the log likelihood ratio that the set is on."""
    excess, sets = standing**POWER - ON_ABOVE, markers.sets.to_numpy()
    return SLOPE * (np.nan_to_num(excess) @ sets) / (~np.isnan(excess) @ sets + HALF_SATURATION)


def _level_evidence(markers: Markers) -> np.ndarray:
    evidence = _evidence(markers, markers.standing)
    return np.maximum(evidence, min(1, markers.values.shape[1] / UNSELECTED_GENES) * evidence)


def _selection_evidence(markers: Markers) -> np.ndarray:
    """By set: a short list of genes that holds many of its markers was picked where they are expressed."""
    present, listed = markers.sets.sum().to_numpy(), marker_sets().sum().to_numpy()
    share = max(markers.values.shape[1] / CODING_GENES, present.sum() / listed.sum())
    if not 0 < share < UNSELECTED_GENES / CODING_GENES:
        return np.zeros(len(listed))
    if_on = 1 - (1 - share) ** ENRICHMENT
    evidence = present * np.log(if_on / share) + (listed - present) * np.log((1 - if_on) / (1 - share))
    return evidence.clip(0, MOST_FROM_SELECTION)


def _posterior(evidence: np.ndarray) -> np.ndarray:
    likelihoods = np.ones((len(evidence), len(TISSUES)))
    for odds, priors in zip(np.exp(evidence).T, _priors(), strict=True):
        likelihoods *= 1 + np.outer(odds - 1, priors)
    return likelihoods / likelihoods.sum(axis=1, keepdims=True)


@cache
def _priors() -> np.ndarray:
    """Sets x tissues: the chance that the set is on."""
    priors = pd.DataFrame(STRAY, marker_sets().columns, TISSUES)
    solid = TISSUES.drop("blood")
    priors.loc[["adipose", "epithelium", "muscle", "squamous"], solid] = BYSTANDER
    priors.loc[["blood", "lymphoid"], solid] = 0.2
    priors.loc["stroma"] = np.where(TISSUES == "blood", BYSTANDER, 0.8)
    priors.loc["epithelium", PARTLY_EPITHELIAL] = 0.5
    priors.loc["epithelium", EPITHELIA] = OWN
    priors.loc[["erythroid", "lymphoid", "myeloid"], "blood"] = 0.5
    priors.loc["blood", "lymphoid"] = OWN
    priors.loc[HOUSEKEEPING] = OWN
    for tissue in TISSUES:
        priors.loc[tissue, tissue] = OWN
    return priors.to_numpy()


@cache
def _kinship() -> np.ndarray:
    """Tissues x tissues: how far a model of the row's takes the column's for its own."""
    kinship = pd.DataFrame(0.0, TISSUES, TISSUES)
    kinship.loc[EPITHELIA + PARTLY_EPITHELIAL, "epithelium"] = UNMARKED_WEIGHT
    kinship.loc[["adipose", "melanocyte", "muscle"], "stroma"] = UNMARKED_WEIGHT
    for tissue, kin in KINDRED.items():
        kinship.loc[tissue, kin] = KINDRED_WEIGHT
    return np.maximum(kinship.to_numpy(), np.eye(len(TISSUES)))
