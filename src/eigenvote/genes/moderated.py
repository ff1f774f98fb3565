"""The moderated t and F tests (Smyth 2004), as limma's lmFit and eBayes compute them."""

import numpy as np
import pandas as pd
from scipy import special

BLOCK = 1024  # features a step, so that the scratch arrays stay in cache


def moderated_test(values: pd.DataFrame, classes: np.ndarray) -> pd.DataFrame:
    """Test each feature for a difference between the classes.

    `values` is samples x features and may hold NaN; `classes` holds codes from 0. Each variance is shrunk
    towards a prior that all features share: (d0 s0^2 + d s^2) / (d0 + d).

    Returns, by feature, `statistic` (t of class 1 against class 0, or F for more classes) and `pvalue`.
    Both are NaN for a feature that is constant or was measured in one class only.
    """
    members = np.equal.outer(np.arange(classes.max() + 1), classes).astype(float)
    matrix = values.to_numpy()
    blocks = [
        _summarise(matrix[:, start : start + BLOCK], members) for start in range(0, values.shape[1], BLOCK)
    ]
    counts, means, between, within = (np.concatenate(part, axis=-1) for part in zip(*blocks, strict=True))

    groups = (counts > 0).sum(axis=0)
    freedom = counts.sum(axis=0) - groups
    contrasts = np.where((groups > 1) & (between + within > 0), groups - 1, np.nan)
    ratio, pvalue = _moderated_ratio(between, within, contrasts, freedom)
    statistic = np.sign(means[1] - means[0]) * np.sqrt(ratio) if len(members) == 2 else ratio
    return pd.DataFrame({"statistic": statistic, "pvalue": pvalue}, index=values.columns)


def moderated_slopes(values: pd.DataFrame, target: np.ndarray) -> pd.DataFrame:
    """Test each feature for a linear trend with a number. Otherwise as `moderated_test`."""
    present, matrix = values.notna().to_numpy(), values.to_numpy()
    shifted = np.nan_to_num(matrix - np.fmax.reduce(matrix, axis=0), copy=False)
    target = (target - target.mean()) / (target.std() or 1)
    counts, firsts, seconds = np.vander(target, 3, increasing=True).T @ present
    sums, sizes = shifted.sum(axis=0), np.maximum(counts, 1)
    leverage, shared = seconds - firsts**2 / sizes, target @ shifted - firsts * sums / sizes
    total = np.einsum("ij,ij->j", shifted, shifted) - sums**2 / sizes
    between = shared**2 / leverage.clip(1e-9)
    contrasts = np.where((leverage > 1e-9) & (total > 0), 1, np.nan)
    ratio, pvalue = _moderated_ratio(between, (total - between).clip(0), contrasts, (counts - 2).clip(0))
    return pd.DataFrame(
        {"statistic": np.sign(shared) * np.sqrt(ratio), "pvalue": pvalue}, index=values.columns
    )


def _moderated_ratio(
    between: np.ndarray, within: np.ndarray, contrasts: np.ndarray, freedom: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """F and its p-value, from the sums of squares and their degrees of freedom."""
    prior_freedom, prior_variance = _variance_prior(
        within[freedom > 0] / freedom[freedom > 0], freedom[freedom > 0]
    )
    variance = prior_variance + (within - freedom * prior_variance) / (freedom + prior_freedom)
    total_freedom = np.minimum(freedom + prior_freedom, freedom.sum())
    ratio = between / contrasts / variance
    return ratio, special.fdtrc(contrasts, total_freedom, ratio)


def _summarise(block: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, ...]:
    """Counts and means (classes x features), and the sums of squares between and within classes."""
    missing = np.isnan(block)
    # Measuring from a value of its own makes a constant feature exactly zero, and limits cancellation.
    shifted = block - np.fmax.reduce(block, axis=0)
    counts = np.repeat(members.sum(axis=1, keepdims=True), block.shape[1], axis=1)
    if missing.any():
        shifted[missing] = 0
        counts = members @ ~missing
    means = members @ shifted / np.maximum(counts, 1)
    overall = (counts * means).sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    between = (counts * (means - overall) ** 2).sum(axis=0)
    within = np.einsum("ij,ij->j", shifted, shifted) - (counts * means**2).sum(axis=0)
    return counts, means, between, np.maximum(within, 0)


def _variance_prior(variances: np.ndarray, freedom: np.ndarray) -> tuple[float, float]:
    """d0 and s0^2, by matching the first two moments of the log variances to a scaled F distribution."""
    variances = np.maximum(variances, 1e-5 * (np.median(variances) or 1))
    half, places = np.unique(freedom / 2, return_inverse=True)  # few differ, and trigamma is slow
    logs = np.log(variances) - special.digamma(half)[places] + np.log(half)[places]
    excess = logs.var(ddof=1) - special.polygamma(1, half)[places].mean() if len(logs) > 1 else 0
    if excess <= 0:
        return np.inf, variances.mean()
    half_prior = _inverse_trigamma(excess)
    return 2 * half_prior, np.exp(logs.mean() + special.digamma(half_prior) - np.log(half_prior))


def _inverse_trigamma(target: float) -> float:
    """Newton's method on 1 / trigamma, which is convex and nearly straight."""
    root = 0.5 + 1 / target
    for _ in range(50):
        trigamma = special.polygamma(1, root)
        step = trigamma * (1 - trigamma / target) / special.polygamma(2, root)
        root += step
        if abs(step) < 1e-12 * root:
            break
    return float(root)
