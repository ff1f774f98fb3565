"""What WGCNA does after the tree cut: trim modules, reassign genes and merge, all by eigengene."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import atanh, erfc, sqrt

import numpy as np

from eigenvote.modules.correlation import Profiles, correlate, prepare
from eigenvote.modules.linkage import average_linkage
from eigenvote.modules.screening import MIN_NETWORK_SIZE, ScreenedCohort
from eigenvote.modules.summary_profile import summary_profile
from eigenvote.modules.tree_cut import number_by_size
from eigenvote.parallel import map_pieces

CORE_KME = 0.5
MIN_KME = 0.3
MIN_CONSENSUS_KME = 0.2
REASSIGNMENT_RATIO = 1e-6


def refine(
    labels: np.ndarray,
    cohorts: Sequence[ScreenedCohort],
    *,
    network: str,
    correlation: str,
    min_size: int,
    merge_height: float,
    threads: int | None,
) -> np.ndarray:
    """The final labels, by falling size, from those of the tree cut.

    A kME, or a correlation of eigengenes, is the least among the cohorts that have those genes.
    """
    if not labels.any():
        return labels
    views = [_CohortEigengenes(cohort, correlation, threads) for cohort in cohorts]
    kme = reduce(np.fmin, (view.kme(labels, network) for view in views))
    if len(cohorts) > 1:
        # WGCNA's consensus keeps weaker members, and its test for reassignment can never be met.
        labels = _trim(labels, kme, min_size, MIN_CONSENSUS_KME)
    elif (labels := _trim(labels, kme, min_size, MIN_KME)).any():
        labels = _reassign(labels, kme, samples=cohorts[0].values.shape[1], min_size=min_size)
    while len(modules := _modules(labels)) > 1:
        correlations = reduce(np.fmin, (view.correlations(labels) for view in views))
        labels = _merge(labels, np.nan_to_num(correlations), merge_height)
        if len(_modules(labels)) == len(modules):
            break
    return number_by_size(np.where(np.bincount(labels)[labels] >= min_size, labels, 0))


def consensus_kme(
    labels: np.ndarray, cohorts: Sequence[ScreenedCohort], network: str, correlation: str, threads: int | None
) -> np.ndarray:
    """Genes x modules: the least kME among the cohorts that have the gene and the module, or else NaN."""
    return reduce(
        np.fmin, (_CohortEigengenes(cohort, correlation, threads).kme(labels, network) for cohort in cohorts)
    )


@dataclass(frozen=True)
class _CohortEigengenes:
    """Modules as one cohort sees them. Results are NaN where it has too few of a module's genes."""

    cohort: ScreenedCohort
    correlation: str
    threads: int | None
    known: dict[bytes, np.ndarray] = field(default_factory=dict)

    def kme(self, labels: np.ndarray, network: str) -> np.ndarray:
        """Genes x modules."""
        result = np.full((len(labels), len(_modules(labels))), np.nan)
        if seen := self._members(labels):
            found = correlate(prepare(self.cohort.values, self.correlation), self._eigengenes(seen))
            result[self.cohort.genes[:, None], list(seen)] = np.abs(found) if network == "unsigned" else found
        return result

    def correlations(self, labels: np.ndarray) -> np.ndarray:
        """Modules x modules."""
        result = np.full([len(_modules(labels))] * 2, np.nan)
        if seen := self._members(labels):
            eigengenes = self._eigengenes(seen)
            result[np.ix_(list(seen), list(seen))] = correlate(eigengenes, eigengenes)
        return result

    def _members(self, labels: np.ndarray) -> dict[int, np.ndarray]:
        """The cohort's rows in each module, by the module's place."""
        own, sizes = labels[self.cohort.genes], np.bincount(labels)
        return {
            place: rows
            for place, module in enumerate(_modules(labels))
            if len(rows := np.flatnonzero(own == module)) >= min(MIN_NETWORK_SIZE, sizes[module])
        }

    def _eigengenes(self, members: dict[int, np.ndarray]) -> Profiles:
        new = [rows for rows in members.values() if rows.tobytes() not in self.known]
        found = map_pieces(
            lambda rows: summary_profile(self.cohort.values[rows]),
            new,
            threads=self.threads,
            title="Eigengenes",
        )
        self.known.update(zip((rows.tobytes() for rows in new), found, strict=True))
        return prepare(np.array([self.known[rows.tobytes()] for rows in members.values()]), self.correlation)


def _modules(labels: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.bincount(labels)[1:]) + 1


def _trim(labels: np.ndarray, kme: np.ndarray, min_size: int, min_kme: float) -> np.ndarray:
    """Release weak members, and dissolve modules that lack a core or become too small."""
    own = kme[np.arange(len(labels)), labels - 1]
    stays = own >= min_kme
    cores, sizes = np.bincount(labels, own > CORE_KME), np.bincount(labels, stays)
    sound = (cores >= min_size / 3) & (sizes >= min_size)
    return np.where(stays & sound[labels], labels, 0)


def _reassign(labels: np.ndarray, kme: np.ndarray, *, samples: int, min_size: int) -> np.ndarray:
    """Move genes whose correlation with another eigengene is a million times more significant."""

    def p_value(correlation: float) -> float:
        return erfc(atanh(abs(correlation)) * sqrt((samples - 3) / 2)) if abs(correlation) < 1 else 0.0

    modules = _modules(labels)
    best = kme[:, modules - 1].argmax(axis=1)
    moved = np.zeros(len(labels), bool)
    for gene in np.flatnonzero((labels > 0) & (modules[best] != labels)):
        here, there = kme[gene, [labels[gene] - 1, modules[best[gene]] - 1]]
        moved[gene] = p_value(there) < REASSIGNMENT_RATIO * p_value(here)
    drained = [module for module in modules if np.sum((labels == module) & ~moved) < min_size]
    # WGCNA takes the target's place among the remaining modules for its label; see docs/modules.md.
    labels = np.where(moved, best + 1, labels)
    return np.where(np.isin(labels, drained), 0, labels)


def _merge(labels: np.ndarray, correlations: np.ndarray, merge_height: float) -> np.ndarray:
    """Merge the modules whose eigengenes join at or under that height."""
    labels = labels.copy()
    names = _modules(labels).tolist()
    for first, second, height, _ in average_linkage(np.maximum(correlations, correlations.T)):
        if height > merge_height:
            break
        kept, gone = sorted((names[int(first)], names[int(second)]))
        labels[labels == gone] = kept
        names.append(kept)
    return labels
