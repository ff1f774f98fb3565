"""Pearson and biweight correlation of genes, each pair over the samples in which both are present."""

from dataclasses import dataclass

import numpy as np

# Numba takes longer to load than a small study takes to run, and only bicor with gaps needs it.
lazy from eigenvote.modules.biweight import correct_incomplete_pairs

CORRELATIONS = ("pearson", "bicor")
NETWORKS = ("unsigned", "signed")

# Values further than this many median absolute deviations from the median weigh nothing in bicor.
BICOR_MAD_LIMIT = 9.0


@dataclass(frozen=True)
class Profiles:
    """Genes (rows) by samples, prepared once for many correlations."""

    values: np.ndarray
    unit: np.ndarray
    """Rows of length 1, with 0 where missing: the product of two complete rows is their correlation."""
    complete: np.ndarray
    robust: bool

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, genes: slice | np.ndarray) -> Profiles:
        return Profiles(self.values[genes], self.unit[genes], self.complete[genes], self.robust)


def prepare(values: np.ndarray, correlation: str = "pearson", *, dtype: type = np.float64) -> Profiles:
    """Prepare `values` (genes x samples, no row wholly missing); `dtype` is that of the correlations."""
    missing = np.isnan(values)
    complete = ~missing.any(axis=1)
    mean, median = (np.mean, np.median) if complete.all() else (np.nanmean, np.nanmedian)
    centred = values - mean(values, axis=1, keepdims=True)
    if correlation == "bicor":
        deviations = values - median(values, axis=1, keepdims=True)
        reach = BICOR_MAD_LIMIT * median(np.abs(deviations), axis=1, keepdims=True)
        # A gene that mostly holds one value has no reach, and keeps Pearson's centring.
        spread = reach[:, 0] > 0
        deviations = deviations[spread]
        centred[spread] = deviations * np.maximum(1 - (deviations / reach[spread]) ** 2, 0) ** 2
    centred[missing] = 0
    lengths = np.sqrt(np.vecdot(centred, centred))[:, None]
    centred /= np.where(lengths > 0, lengths, 1)
    return Profiles(values, centred.astype(dtype, copy=False), complete, correlation == "bicor")


def correlate(left: Profiles, right: Profiles) -> np.ndarray:
    """Correlations (left x right); 0 where a gene does not vary over the pair's samples."""
    result = left.unit @ right.unit.T
    if not (left.complete.all() and right.complete.all()):
        if left.robust:
            correct_incomplete_pairs(result, left.values, right.values, BICOR_MAD_LIMIT)
        else:
            _restandardise_pairs(result, left, right)
    return np.clip(result, -1, 1, out=result)


def to_similarity(correlations: np.ndarray, network: str) -> np.ndarray:
    """|r| when unsigned and (1 + r) / 2 when signed, in place."""
    if network == "unsigned":
        return np.abs(correlations, out=correlations)
    correlations += 1
    correlations *= 0.5
    return correlations


def _restandardise_pairs(products: np.ndarray, left: Profiles, right: Profiles) -> None:
    """Turn sums of products into correlations, with each pair's own means and variances."""
    in_left, in_right = (np.isfinite(side.values).astype(products.dtype) for side in (left, right))
    shared = np.maximum(in_left @ in_right.T, 1)
    sum_left, sum_right = left.unit @ in_right.T, in_left @ right.unit.T
    products -= sum_left * sum_right / shared
    for total, squares in ((sum_left, left.unit**2 @ in_right.T), (sum_right, in_left @ right.unit.T**2)):
        scatter = squares - total * total / shared
        scatter[scatter <= 64 * np.finfo(products.dtype).eps * squares] = np.inf
        products /= np.sqrt(scatter, out=scatter)
