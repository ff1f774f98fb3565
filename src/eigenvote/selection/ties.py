"""P-values that are rounded, capped or counted from permutations, made fit for a continuous model."""

import numpy as np

MIN_DISTINCT_PVALUES = 9  # between 0 and 1, as one decimal gives


def grid_step(pvalues: np.ndarray) -> float:
    """The step that the p-values were rounded or counted to; 0 unless their many ties show one."""
    inner = pvalues[(pvalues > 0) & (pvalues < 1)]
    levels = np.unique(inner)
    return (
        float(np.diff(levels, prepend=0).min())
        if MIN_DISTINCT_PVALUES <= len(levels) < 0.95 * len(inner)
        else 0
    )


def lift_zeros(pvalues: np.ndarray) -> np.ndarray:
    """On a grid, a 0 says only that p is below one step. Any other 0 is underflow, and stays.

    This turns b / B from permutations into the valid (b + 1) / (B + 1).
    """
    step = grid_step(pvalues) if (pvalues == 0).any() else 0
    return (pvalues + step) / (1 + step)


def spread_ties(pvalues: np.ndarray, *, seed: int) -> np.ndarray:
    """Deal equal p-values evenly over the gap below them, which makes a valid test's null uniform.

    The mixture would otherwise take a pile of null genes for signal, or all other genes beside a pile at 1.
    """
    levels, counts = np.unique(pvalues, return_counts=True)
    if len(levels) < 2:
        return pvalues
    tops = levels.copy()
    if counts[-1] > 1:  # A pile at the top stands for all above it too, as when p-values are capped.
        tops[-1] = 1
    gaps = np.diff(tops, prepend=0) * (counts > 1)
    depths = (np.repeat(counts.cumsum(), counts) - np.arange(len(pvalues)) - 0.5) / np.repeat(counts, counts)
    order = np.lexsort((np.random.default_rng(seed).random(len(pvalues)), pvalues))
    spread = pvalues.copy()
    spread[order] = np.repeat(tops, counts) - depths * np.repeat(gaps, counts)
    return spread
