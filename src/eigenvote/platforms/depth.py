"""Know a shallow RNA-Seq library by its values, however they were scaled and logged."""

import numpy as np

FEWEST_GENES = 100
FEWEST_UNDETECTED = 0.1
# Of the detected genes, those seen in one read: a half at 10,000 reads, and under a tenth at full depth.
MOST_SINGLE_READS = 0.25
WIDEST_GAP = 1.5  # interquartile ranges of the detected genes


def are_shallow(matrix: np.ndarray, *, absolute: bool) -> np.ndarray:
    """By sample of log values: whether many genes have no read, and the others hardly more."""
    return np.array([_is_shallow(sample[~np.isnan(sample)], absolute) for sample in matrix], dtype=bool)


def _is_shallow(values: np.ndarray, absolute: bool) -> bool:
    if len(values) < FEWEST_GENES:
        return False
    heights = values[values > values.min()] - values.min()
    if not 0 < len(heights) < (1 - FEWEST_UNDETECTED) * len(values):
        return False
    # Dividing by gene length parts the ties. One read still stands far above none, for how the others spread.
    lowest, lower, upper = np.quantile(heights, [0.05, 0.25, 0.75])
    far_above_floor = absolute and lowest > WIDEST_GAP * (upper - lower) and 2 * len(heights) < len(values)
    return bool(far_above_floor or np.mean(heights == heights.min()) > MOST_SINGLE_READS)
