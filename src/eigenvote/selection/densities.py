"""The densities of null and relevant scores, estimated without the network."""

from dataclasses import dataclass

import numpy as np

from eigenvote.selection import mixtures
from eigenvote.selection.evidence import SCORE_RANGE, SCORE_STEP, Scores
from eigenvote.selection.hodc import signal_components
from eigenvote.selection.mixtures import BaseMeasure, Mixture

ALL_SCORES = BaseMeasure(centre=2.0, spread=2.0, anchored=True)
DRAWS = 200
THINNING = 5
WARM_UP = 200

# Every score's bin, and the tails of the components beyond them.
GRID = np.arange(SCORE_RANGE[0] - 3, SCORE_RANGE[1] + 3, SCORE_STEP)

# Where the scores show no signal, the prior still expects this fraction of one gene.
MIN_EXPECTED_GENES = 0.1


@dataclass(frozen=True)
class Densities:
    """The two densities at the scores' `values`, and the share of relevant genes."""

    null: np.ndarray
    signal: np.ndarray
    share: float
    signal_base: BaseMeasure
    """For the full model's signal. A signal free to resemble the null would, under a strong coupling, spread
    over the whole network; so its atoms stay above the weakest 40% of the signal found here."""


def densities_by_em(scores: Scores) -> Densities:
    mixture = mixtures.fit_by_em(scores.values, scores.counts())
    return _pooled([mixture], scores)


def densities_by_dirichlet_process(scores: Scores, random: np.random.Generator) -> Densities:
    """The posterior mean, with HODC applied to each draw."""
    counts, mixture, draws = scores.counts(), mixtures.first_atoms(ALL_SCORES), []
    for _ in range(WARM_UP + DRAWS * THINNING):
        mixture = mixtures.dirichlet_step(mixture, scores.values, counts, ALL_SCORES, random)
        draws.append(mixture)
    return _pooled(draws[WARM_UP::THINNING], scores)


def _pooled(draws: list[Mixture], scores: Scores) -> Densities:
    """Split the draws' mean density by HODC, then hold the null to what valid p-values allow.

    HODC puts a clear signal with the null when a still stronger one lies beyond it. But the density of null
    p-values cannot rise as p falls, so whatever exceeds the density at p = 0.5 goes back to the signal.
    """
    pool = mixtures.average(draws)
    is_signal = np.concatenate([signal_components(draw) for draw in draws])
    parts, normal = pool.parts(GRID), mixtures.STANDARD_NORMAL.density(GRID)
    whole, null = parts.sum(axis=0), parts[~is_signal].sum(axis=0)
    ceiling = np.where(GRID > 0, normal * np.interp(0, GRID, whole / normal), np.inf)
    signal = parts[is_signal].sum(axis=0) + (null - ceiling).clip(min=0)
    null = np.minimum(null, ceiling)

    least = MIN_EXPECTED_GENES / (scores.counts().sum() + 1)
    share = float(np.clip(signal.sum() / whole.sum(), least, 1 - least))
    places = np.searchsorted(GRID, scores.values - SCORE_STEP / 2)
    lowest = GRID[np.searchsorted(signal.cumsum(), 0.4 * signal.sum())]
    base = BaseMeasure(centre=3.0, spread=2.0, lowest=float(np.clip(lowest, 1, 2)))
    return Densities(null[places] / (1 - share), signal[places] / share, share, base)
