"""The consensus of several cohorts' topological overlaps (Langfelder and Horvath 2007)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from eigenvote.modules.overlap import CACHE_TILE_SIZE, Tile, store_symmetric, upper_tiles
from eigenvote.modules.r_sampling import r_sample
from eigenvote.parallel import map_pieces

CALIBRATION_QUANTILE = 0.95
CALIBRATION_PAIRS, CALIBRATION_SEED = 19_999, 54_321
MIN_CALIBRATION_GENES = 20


def consensus_overlap(
    overlaps: Iterator[np.ndarray], genes: Sequence[np.ndarray], *, threads: int | None
) -> np.ndarray:
    """Each pair's least calibrated overlap among the cohorts that measure both genes; 0 if none does.

    `genes` holds each cohort's rising positions in the result. `overlaps` yields one square at a time, and
    each is dropped before the next is made. It is calibrated by the power that takes its 95th percentile
    to that of the first cohort, over the genes that the two share.
    """
    consensus = next(overlaps)
    if len(genes) == 1:
        return consensus
    shared = [_calibration_genes(genes[0], others) for others in genes[1:]]
    targets = [_log_quantile(consensus, in_first) for in_first, _ in shared]
    size = max(positions[-1] for positions in genes) + 1
    if len(consensus) < size:
        first, consensus = consensus, np.full((size, size), np.nan, np.float32)
        _lower_to(consensus, first, genes[0], 1, threads)
        del first
    for positions, target, (_, in_own) in zip(genes[1:], targets, shared, strict=True):
        overlap = next(overlaps)
        _lower_to(consensus, overlap, positions, target / _log_quantile(overlap, in_own), threads)
        del overlap

    def mirror(tile: Tile) -> None:
        block = np.fmax(consensus[tile], 0)
        store_symmetric(consensus, tile, np.triu(block, 1) if tile[0] == tile[1] else block)

    map_pieces(mirror, upper_tiles(size, CACHE_TILE_SIZE), threads=threads, title="Storing the consensus")
    return consensus


def _calibration_genes(first: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of each cohort to compare. A panel's genes are closer than most, so like must meet like."""
    _, in_first, in_other = np.intersect1d(first, other, assume_unique=True, return_indices=True)
    if len(in_first) < MIN_CALIBRATION_GENES:
        return np.arange(len(first)), np.arange(len(other))
    return in_first, in_other


@lru_cache(maxsize=8)
def _calibration_pairs(genes: int) -> tuple[np.ndarray, np.ndarray]:
    """WGCNA's own sample of the pairs, because the tree cut is so sensitive that another moves genes."""
    count = genes * (genes - 1) // 2
    pairs = r_sample(count, min(count, CALIBRATION_PAIRS), seed=CALIBRATION_SEED)
    ends = np.cumsum(np.arange(genes - 1, 0, -1))
    first = ends.searchsorted(pairs, side="right")
    return first, pairs - ends[first] + genes


def _log_quantile(overlap: np.ndarray, rows: np.ndarray) -> float:
    first, second = _calibration_pairs(len(rows))
    quantile = np.quantile(overlap[rows[first], rows[second]], CALIBRATION_QUANTILE, method="median_unbiased")
    return float(np.log(min(float(quantile), 1 - 1e-6)))


def _lower_to(
    consensus: np.ndarray, overlap: np.ndarray, genes: np.ndarray, power: float, threads: int | None
) -> None:
    """Take the least of `consensus` and overlap ** power, above the diagonal. NaN is no value yet."""

    def lower(tile: Tile) -> None:
        place = tile if len(genes) == len(consensus) else np.ix_(genes[tile[0]], genes[tile[1]])
        consensus[place] = np.fmin(consensus[place], overlap[tile] ** np.float32(power))

    map_pieces(lower, upper_tiles(len(overlap), CACHE_TILE_SIZE), threads=threads, title="Consensus")
