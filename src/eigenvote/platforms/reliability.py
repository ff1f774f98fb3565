"""Judge, without labels, how well each gene of a signature works on a new platform."""

import numpy as np
import pandas as pd

from eigenvote.genes.effects import WINSOR
from eigenvote.platforms.normalisation import PlatformScale

AGREEMENT_POWER = 1.5  # benchmarks/tuning.py compares others
FAINTEST = 0.2  # added to a gene's quantile among the levels, so that the faintest is not dropped


def measurability(scale: PlatformScale, genes: pd.Index) -> np.ndarray:
    """By gene: low for one that hardly varies on the platform, or lies near its background."""
    spreads, levels = scale.moments["spread"], scale.moments["level"]
    quality = spreads / (spreads + spreads.median())
    if scale.has_levels:
        quality *= levels.rank(pct=True) + FAINTEST
    return np.sqrt(quality.reindex(genes, fill_value=0).to_numpy())


def agreement(z_scores: np.ndarray, scores: np.ndarray, effects: np.ndarray) -> np.ndarray:
    """By gene: how closely it follows the other genes' verdict in a batch, in the direction of training.

    Parameters
    ----------
    z_scores : ndarray of shape (samples, genes)
        NaN where missing.
    scores : ndarray of shape (samples, classes)
    effects : ndarray of shape (classes, genes)

    Returns
    -------
    ndarray of shape (genes,)
        Above 0: a correlation is raised by its standard error, so a small batch changes little.

    Examples
    --------
    >>> z_scores = np.array([[-1.0, 1], [1, -1]]).repeat(50, axis=0)
    >>> agreement(z_scores, z_scores[:, :1] * [-1, 1], np.array([[-1, -1], [1, 1]])).round(2).tolist()
    [1.15, 0.03]
    """
    genes, scores = (_unit(each) for each in (np.nan_to_num(z_scores).clip(-WINSOR, WINSOR), scores))
    along = (scores.T @ genes * _unit(effects)).sum(axis=0) / np.sqrt(len(effects))
    return (along.clip(0) + 1 / np.sqrt(len(genes))) ** AGREEMENT_POWER


def _unit(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=0).clip(1e-12)
