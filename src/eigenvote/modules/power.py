"""Choose the soft power at which the network is nearly scale-free."""

import numpy as np
import pandas as pd

from eigenvote.modules.overlap import CACHE_TILE_SIZE, Tile, upper_tiles
from eigenvote.parallel import map_pieces

POWERS = range(1, 21)
MIN_SCALE_FREE_FIT = 0.85
BINS = 10

# From this power on, similarities under the floor add nothing, and would only sink into denormal numbers.
FLOORED_POWER, FLOOR = 6, 0.014


def power_fits(similarity: np.ndarray, *, share: float = 1, threads: int | None) -> pd.DataFrame:
    """WGCNA's pickSoftThreshold table, from the upper tiles of `similarity` for a `share` of the genes."""
    rows = [
        (power, *scale_free_fit(degrees), degrees.mean(), np.median(degrees), degrees.max())
        for power, degrees in zip(POWERS, _connectivities(similarity, threads) / share, strict=True)
    ]
    summaries = [f"{name}_connectivity" for name in ("mean", "median", "max")]
    return pd.DataFrame(rows, columns=["power", "r_squared", "slope", "truncated_r_squared", *summaries])


def worst_fits(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """For each power, the row of the cohort that fits worst, since one power must serve them all."""
    rows = pd.concat(tables, ignore_index=True)
    return rows.loc[rows.groupby("power")["r_squared"].idxmin()].reset_index(drop=True)


def default_power(*, samples: int, network: str) -> int:
    return (6 + sum(samples < limit for limit in (20, 30, 40))) * (2 if network == "signed" else 1)


def choose_power(fits: pd.DataFrame, *, samples: int, network: str) -> tuple[int, list[str]]:
    """The smallest power that fits well, or else WGCNA's advice for that many samples, with a note."""
    good = fits["power"][fits["r_squared"] > MIN_SCALE_FREE_FIT]
    if len(good):
        return int(good.iloc[0]), []
    power = default_power(samples=samples, network=network)
    return power, [
        f"No power from {POWERS[0]} to {POWERS[-1]} reached a scale-free fit of {MIN_SCALE_FREE_FIT} "
        f"(best: {fits['r_squared'].max():.2f}), so {power} was used, the usual choice for "
        f"{network} networks on {samples} samples."
    ]


def scale_free_fit(connectivity: np.ndarray) -> tuple[float, float, float]:
    """R squared and slope of log frequency on log k over ten equal bins; adjusted R squared with k added."""
    edges = np.linspace(connectivity.min(), connectivity.max(), BINS + 1)
    bins = np.searchsorted(edges[1:-1], connectivity)
    counts = np.bincount(bins, minlength=BINS)
    means = np.bincount(bins, connectivity, BINS) / np.maximum(counts, 1)
    means = np.where(means > 0, means, (edges[:-1] + edges[1:]) / 2)
    if edges[0] == edges[-1]:
        return 0.0, 0.0, 0.0
    frequency = np.log10(counts / len(connectivity) + 1e-9)
    frequency -= frequency.mean()
    terms = np.column_stack([np.log10(means), means / means.max()])
    terms -= terms.mean(axis=0)

    def regress(design: np.ndarray) -> tuple[float, float]:
        slopes = np.linalg.lstsq(design, frequency)[0]
        total = frequency @ frequency
        return (np.sum((design @ slopes) ** 2) / total if total > 1e-20 else 0.0), slopes[0]

    r_squared, slope = regress(terms[:, :1])
    return r_squared, slope, 1 - (1 - regress(terms)[0]) * (BINS - 1) / (BINS - 3)


def _connectivities(similarity: np.ndarray, threads: int | None) -> np.ndarray:
    """Row sums of every power (powers x genes), reading each tile from memory once."""

    def sums(tile: Tile) -> tuple[np.ndarray, np.ndarray]:
        base = similarity[tile].copy()
        raised = base.copy()
        by_row, by_column = (np.empty((len(POWERS), size), np.float32) for size in base.shape)
        column_ones, row_ones = (np.ones(size, np.float32) for size in base.shape)
        for place, power in enumerate(POWERS):
            if power == FLOORED_POWER:
                np.maximum(base, np.float32(FLOOR), out=base)
                np.maximum(raised, np.float32(FLOOR ** (power - 1)), out=raised)
            if power > 1:
                raised *= base
            np.matmul(raised, row_ones, out=by_row[place])
            np.matmul(column_ones, raised, out=by_column[place])
        return by_row, by_column

    tiles = upper_tiles(len(similarity), CACHE_TILE_SIZE)
    totals = np.zeros((len(POWERS), len(similarity)))
    for (rows, columns), (by_row, by_column) in zip(
        tiles, map_pieces(sums, tiles, threads=threads, title="Soft powers"), strict=True
    ):
        totals[:, rows] += by_row
        if rows != columns:
            totals[:, columns] += by_column
    return totals
