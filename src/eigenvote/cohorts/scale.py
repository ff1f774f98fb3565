"""Tell from a matrix's values what they are, and bring them onto a log scale."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing, suggestion
from eigenvote.io.arrays import blocks, column_moments, each_row, own_matrix, shrunk_frame

MEANINGS = {
    "log": "log values",
    "scores": "scores from 0 to 1",
    "linear": "linear intensities",
    "ratios": "unlogged ratios",
    "counts": "read counts",
    "tpm": "TPM, FPKM or RPKM",
}
TRANSFORMS = {
    "log": "none",
    "scores": "none",
    "linear": "log2(max(x, 1))",
    "ratios": "log2(x)",
    "counts": "log2(CPM + 1)",
    "tpm": "log2(x + 1)",
}
SYNONYMS = {"fpkm": "tpm", "rpkm": "tpm"}
LOGGED = ("log", "scores")
HIGHEST_LOG = 30
FEWEST_SMALL_COUNTS = 20  # values; fewer small whole numbers may be anything
FEWEST_FOR_GAP = 100
FEWEST_TO_COMPARE = 10  # samples
RATIO_CONTRAST, LEVEL_CONTRAST = 1.5, 2  # between these, values around 1 could be either
VALUES_JUDGED = 2000
EXPRESSED_SHARE = 0.1
FEWEST_TO_RANK = 20  # genes; ranks among fewer keep too little of their values
# Logging lowers a sample's 99th percentile at least this many times.
LEAST_LOG_SHRINKAGE = 4


def detect_scale(sample: np.ndarray) -> str:
    """What one sample's values look like: GEO2R's rule for unlogged values, extended to RNA-Seq."""
    values = sample[np.isfinite(sample)]
    if not len(values):
        return "log"
    low, high = values.min(), values.max()
    is_wide = high - low > 50 and (low >= 0 or np.mean(values > 0) > 0.75)
    is_unlogged = is_wide or np.mean(values > 100) > 0.01
    is_shallow = len(values) >= FEWEST_SMALL_COUNTS and high > 1 and (low == 0 or high > HIGHEST_LOG)
    if low >= 0 and (is_unlogged or is_shallow) and _whole_share(values) == 1:
        return "counts"
    if not is_unlogged:
        return "scores" if low >= 0 and high <= 1 else "log"
    if low < -0.5:
        return "linear"
    if low >= 0 and _are_estimated_counts(values):
        return "counts"
    return "tpm" if low == 0 or np.mean(values < 1) >= 0.02 else "linear"


def _whole_share(sample: np.ndarray) -> float:
    """Among the values above the lowest, which may be a floor."""
    above = sample[sample > np.fmin.reduce(sample)]
    return float(np.mean(np.floor(above) == above)) if len(above) else 1.0


def _are_estimated_counts(values: np.ndarray) -> bool:
    """Genes that share no reads with others have whole counts, of which 1 is the commonest."""
    whole = _whole_share(values)
    if whole <= 0.04 or whole > 0.6:
        return whole > 0.6
    levels, times = np.unique(values[values > values.min()], return_counts=True)
    # Counts divided by a size factor near 1 round to whole numbers too, but stay a read's worth apart.
    return bool(levels[times.argmax()] == 1 and np.diff(levels).min() <= 0.15)


def _are_ratios(values: pd.DataFrame) -> bool:
    """Base-10 logs of abundances can lie around 1 too, but their genes differ far more than their samples."""
    if 2 * sum(map(_lies_around_one, thinned(values))) <= len(values):
        return False
    contrast = gene_contrast(values)
    if len(values) < FEWEST_TO_COMPARE or RATIO_CONTRAST < contrast < LEVEL_CONTRAST:
        raise InputError(
            "The values lie around 1, as unlogged ratios do, and some logs. "
            "Set `scale`, or --scale, to `ratios` or `log`."
        )
    return contrast <= RATIO_CONTRAST


def _lies_around_one(sample: np.ndarray) -> bool:
    """And reaches about as many times above it as below."""
    if len(sample) < FEWEST_FOR_GAP or sample.min() <= 0 or not 0.3 < np.mean(sample > 1) < 0.7:
        return False
    below, above = np.abs(np.log2(np.quantile(sample, [0.05, 0.95])))
    return bool(0.5 * below < above < 2.5 * below and below < 3.5)


def matrix_scale(values: pd.DataFrame, setting: str = "auto") -> str:
    """The one scale of samples x features: the one set, or else the one that most samples show."""
    scale = SYNONYMS.get(setting.lower(), setting.lower())
    if scale in MEANINGS:
        if (
            scale in ("counts", "tpm", "ratios")
            and np.fmin.reduce(values.to_numpy(), axis=None, initial=0) <= -1
        ):
            raise InputError(f"The values cannot be {MEANINGS[scale]}: some are negative. Try `scale: log`.")
        return scale
    if scale != "auto":
        raise InputError(
            f"There is no scale '{setting}'. {suggestion(setting, ['auto', *MEANINGS, *SYNONYMS])}"
        )
    if _are_ratios(values):
        return "ratios"
    scales = np.array([detect_scale(sample) for sample in each_row(values.to_numpy())])
    if len(set(scales)) == 1:
        return str(scales[0])
    if _are_mixed(values, scales):
        found = "; ".join(
            f"{len(ids)} hold {MEANINGS[scale]} ({listing(ids)})"
            for scale, ids in values.index.groupby(scales).items()
        )
        raise InputError(
            f"The samples are on different scales: {found}. Keep one kind with `filter` or `exclude`, "
            "or set `scale` if they are on one after all."
        )
    unlogged = scales[~np.isin(scales, LOGGED)]
    # A few unlogged samples may have a narrow range, but logs hardly ever have a wide one.
    return commonest(unlogged.tolist()) if len(unlogged) > 0.1 * len(scales) else "log"


def _are_mixed(values: pd.DataFrame, scales: np.ndarray) -> bool:
    """Whether samples that look like different scales are so, and do not merely straddle a border."""
    known = (sample[np.isfinite(sample)] for sample in each_row(values.to_numpy()[:, :: _step(values)]))
    tops = np.array([np.quantile(sample, 0.99) if len(sample) else np.nan for sample in known])
    whole = np.array([_whole_share(sample) for sample in each_row(values.to_numpy())])
    judged = ~np.isnan(tops)
    logged = np.isin(scales, LOGGED) & judged
    counts, fractional = (scales == "counts") & (whole == 1), (scales != "counts") & (whole < 0.5)
    unlogged = ~logged & judged

    def ratio(one: np.ndarray, other: np.ndarray) -> float:
        return float(np.median(tops[one]) / max(np.median(tops[other]), 1e-9))

    if (logged & fractional).any() and unlogged.any() and ratio(unlogged, logged) > LEAST_LOG_SHRINKAGE:
        return True
    if not (counts.any() and fractional.any()):
        return False
    # Normalising leaves a sample whole if it is the reference, and then it is as high as the others.
    return bool(counts.sum() > 1 or not 0.5 < ratio(counts, fractional) < 2)


def commonest(scales: list[str]) -> str:
    return Counter(sorted(scales)).most_common(1)[0][0]


def transform(matrix: np.ndarray, scale: str) -> None:
    """Transform each row in place, by its own values alone."""
    if scale in LOGGED:
        return
    for block in blocks(*matrix.shape):
        samples = np.ascontiguousarray(matrix[block])
        if scale == "counts":
            libraries = np.nansum(samples, axis=1, keepdims=True)
            samples *= 1e6 / np.where(libraries, libraries, 1e6)
        if scale in ("counts", "tpm"):
            samples += 1
        floored = np.where(samples > 0, samples, np.nan) if scale == "ratios" else np.maximum(samples, 1)
        matrix[block] = np.log2(floored, out=floored)


def to_log_scale(
    values: pd.DataFrame, setting: str, *, training: bool, claimed: str | None = None
) -> tuple[pd.DataFrame, str, list[str]]:
    """The transformed values, the scale that they were on, and notes. `values` is spoilt, to spare memory.

    The scale that a file has `claimed` counts only where its values are too few to tell, or could be TPM.
    """
    scale = matrix_scale(values, setting)
    is_open = values.shape[1] < FEWEST_SMALL_COUNTS or (scale, claimed) == ("linear", "tpm")
    if claimed and setting == "auto" and is_open and np.fmin.reduce(values.to_numpy(), axis=None) >= 0:
        scale = claimed
    transform(matrix := own_matrix(values), scale)
    values = pd.DataFrame(matrix, values.index, values.columns, copy=False)
    how = "look like" if setting == "auto" else "are taken as"
    notes = [f"The values {how} {MEANINGS[scale]} (`scale: {scale}`). Transform: {TRANSFORMS[scale]}."]
    if training and scale == "counts":
        expressed = is_expressed(matrix)
        notes.append(f"{(~expressed).sum():,} barely expressed features were dropped.")
        values = shrunk_frame(values, columns=expressed)
    return values, scale, notes


def is_expressed(matrix: np.ndarray) -> np.ndarray:
    """By gene of log2(CPM + 1): whether a tenth of the samples have at least one count per million."""
    return (matrix >= 1).mean(axis=0) >= EXPRESSED_SHARE


def gene_contrast(values: pd.DataFrame) -> float:
    """The spread of the genes' means, in units of a gene's spread over the samples."""
    means, deviations = map(pd.Series, column_moments(values.to_numpy()[:, :: _step(values)]))
    return float(means.std() / deviations.mean()) if deviations.mean() > 0 else np.inf


def has_zero_means(values: pd.DataFrame) -> bool:
    """Whether every feature was centred within these very samples."""
    return bool((values.mean().abs() < 0.01 * values.std()).all())


def _step(values: pd.DataFrame) -> int:
    return max(1, values.shape[1] // VALUES_JUDGED)


def thinned(values: pd.DataFrame) -> Iterator[np.ndarray]:
    """Evenly spaced values of each sample, without the missing."""
    known = (sample[~np.isnan(sample)] for sample in each_row(values.to_numpy()[:, :: _step(values)]))
    return (sample if len(sample) else np.zeros(1) for sample in known)
