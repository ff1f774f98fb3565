"""Biweight midcorrelation with missing values, where every pair has medians of its own."""

import numpy as np
from numba import njit


def correct_incomplete_pairs(
    correlations: np.ndarray, left: np.ndarray, right: np.ndarray, reach: float
) -> None:
    """Recompute `correlations` (left x right) for the pairs whose missing samples differ."""
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    exact = correlations.astype(np.float64)
    _correlate_pairs(left, right, _centres(left, right, reach), _centres(right, left, reach), exact)
    correlations[:] = exact


def _centres(genes: np.ndarray, partners: np.ndarray, reach: float) -> np.ndarray:
    """Each gene's centre and inverse reach over each partner's samples: genes x partners x 2."""
    order = np.argsort(genes, axis=1)
    centres = np.empty((len(genes), len(partners), 2))
    _fill_centres(
        np.take_along_axis(genes, order, axis=1),
        order.astype(np.uint32),
        np.isfinite(genes).sum(axis=1),
        np.isfinite(partners),
        reach,
        np.empty(genes.shape[1] + 1),
        centres,
    )
    return centres


@njit(cache=True, nogil=True, error_model="numpy")
def _fill_centres(
    ordered: np.ndarray,
    order: np.ndarray,
    counts: np.ndarray,
    present: np.ndarray,
    reach: float,
    kept: np.ndarray,
    centres: np.ndarray,
) -> None:
    for gene in range(len(ordered)):
        for partner in range(len(present)):
            size = 0
            for rank in range(counts[gene]):
                kept[np.uint64(size)] = ordered[gene, rank]
                size += present[partner, order[gene, rank]]
            centre, inverse_reach = 0.0, 0.0
            if size > 0:
                centre = (kept[(size - 1) // 2] + kept[size // 2]) / 2
                twice_mad = _deviation(kept, size, centre, (size - 1) // 2)
                twice_mad += _deviation(kept, size, centre, size // 2)
                if twice_mad > 0:
                    inverse_reach = 2 / (reach * twice_mad)
                elif kept[0] < kept[size - 1]:  # Pearson's centring, every weight 1
                    centre = 0.0
                    for rank in range(size):
                        centre += kept[rank] / size
            centres[gene, partner, 0] = centre
            centres[gene, partner, 1] = inverse_reach


@njit(cache=True, nogil=True)
def _deviation(ordered: np.ndarray, size: int, centre: float, rank: int) -> float:
    """The distance from `centre` of that rank (from 0): the reach of the tightest run of rank + 1 values."""
    low, high = 0, size - rank - 1
    while low < high:
        middle = (low + high) >> 1
        if centre - ordered[middle] > ordered[middle + rank + 1] - centre:
            low = middle + 1
        else:
            high = middle
    return max(centre - ordered[low], ordered[low + rank] - centre)


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _correlate_pairs(
    left: np.ndarray, right: np.ndarray, of_left: np.ndarray, of_right: np.ndarray, correlations: np.ndarray
) -> None:
    for row in range(len(left)):
        for column in range(len(right)):
            centre_left, scale_left = of_left[row, column, 0], of_left[row, column, 1]
            centre_right, scale_right = of_right[column, row, 0], of_right[column, row, 1]
            product = squares_left = squares_right = 0.0
            for sample in range(left.shape[1]):
                first, second = left[row, sample] - centre_left, right[column, sample] - centre_right
                both = (first == first) & (second == second)
                first, second = (first if both else 0.0), (second if both else 0.0)
                first *= max(1 - (first * scale_left) ** 2, 0.0) ** 2
                second *= max(1 - (second * scale_right) ** 2, 0.0) ** 2
                product += first * second
                squares_left += first * first
                squares_right += second * second
            length = (squares_left * squares_right) ** 0.5
            correlations[row, column] = product / length if length > 0 else 0.0
