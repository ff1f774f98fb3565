"""Find modules among some of the genes, and let the others join them by kME."""

from collections.abc import Sequence

import numpy as np

from eigenvote.modules.refinement import MIN_KME, consensus_kme
from eigenvote.modules.screening import MIN_NETWORK_SIZE, ScreenedCohort
from eigenvote.modules.tree_cut import number_by_size

MAX_CLUSTERED = 2500  # the overlap's cost grows with the cube of the genes
MIN_THINNED_SIZE = 8  # fewer clustered genes than this would form modules by chance


def evenly_spaced(genes: int) -> np.ndarray:
    """The positions of those to cluster. Genes come sorted by significance, so each range has its share."""
    return np.linspace(0, genes - 1, min(genes, MAX_CLUSTERED)).round().astype(int)


def thinned(cohorts: Sequence[ScreenedCohort], chosen: np.ndarray) -> list[ScreenedCohort]:
    """The cohorts as if there were only the chosen genes."""
    return [
        ScreenedCohort(cohort.values[rows], chosen.searchsorted(cohort.genes[rows]))
        for cohort in cohorts
        if (rows := np.isin(cohort.genes, chosen)).sum() >= MIN_NETWORK_SIZE
    ]


def recruit(
    labels: np.ndarray,
    chosen: np.ndarray,
    cohorts: Sequence[ScreenedCohort],
    *,
    network: str,
    correlation: str,
    min_size: int,
    threads: int | None,
) -> np.ndarray:
    """Every gene's module, from `labels` that are 0 but for chosen genes.

    Each other gene joins the module of its highest kME, if that is high enough. The bar is set so that as
    large a share of them is assigned as of the chosen genes.
    """
    if not labels.any():
        return labels
    kme = np.nan_to_num(consensus_kme(labels, cohorts, network, correlation, threads))
    highest = kme.max(axis=1)
    joins = highest >= max(np.quantile(highest, np.mean(labels[chosen] == 0)), MIN_KME)
    joins[chosen] = False
    labels = np.where(joins, kme.argmax(axis=1) + 1, labels)
    return number_by_size(np.where(np.bincount(labels)[labels] >= min_size, labels, 0))
