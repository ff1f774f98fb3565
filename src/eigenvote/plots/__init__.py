"""The report's main figures, for a notebook or a paper.

Each function takes one of the tables that `eigenvote.read_results` gives, or all of them as one object.
It draws on `ax` if one is given, and returns the matplotlib figure.
"""

from eigenvote.plots.metrics import confusion, forest, performance
from eigenvote.plots.modules import eigengenes, network, preservation, samples, shares, traits
from eigenvote.plots.predictions import calibration, precision_recall, predicted, roc, survival

__all__ = [
    "calibration",
    "confusion",
    "eigengenes",
    "forest",
    "network",
    "performance",
    "precision_recall",
    "predicted",
    "preservation",
    "roc",
    "samples",
    "shares",
    "survival",
    "traits",
]
