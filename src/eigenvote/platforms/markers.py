"""The shipped table of tissue markers, and where they stand among a sample's genes."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.io.identifiers import canonical

MARKER_TABLE = Path(__file__).with_name("tissue_markers.tsv")
FEWEST_GENES = 500  # among fewer, a gene's rank says more of the panel than of the tissue
CODING_GENES = 20_000  # a longer list only adds silent genes, which would lift every rank


@dataclass(frozen=True)
class Markers:
    """The marker genes that a matrix has."""

    values: np.ndarray
    """Samples x all genes."""
    columns: np.ndarray
    """Each marker's place among those genes."""
    sets: pd.DataFrame
    """Markers x sets: 1 for a member."""
    standing: np.ndarray
    """Samples x markers: the percentile among the sample's genes, from 0 to 1."""

    @classmethod
    def of(cls, genes: pd.DataFrame) -> Self:
        """From samples x genes, named by symbol, Entrez or Ensembl id."""
        found = _symbols().reindex(canonical(genes.columns.to_series()))
        columns = np.flatnonzero(found.notna() & ~found.duplicated() & (genes.shape[1] >= FEWEST_GENES))
        values = genes.to_numpy()
        return cls(values, columns, marker_sets().loc[found.iloc[columns]], percentiles(values, columns))


def percentiles(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Rows x these columns: where each stands in its row, from 0 to 1."""
    standing = np.full((len(rows), len(columns)), np.nan)
    for row, result in zip(rows, standing, strict=True):
        if len(columns) and len(ordered := np.sort(row[~np.isnan(row)])) >= FEWEST_GENES:
            below = sum(ordered.searchsorted(row[columns], side) for side in ("left", "right")) / 2
            result[:] = 1 - (len(ordered) - below) / min(len(ordered), CODING_GENES)
    return np.where(np.isnan(rows[:, columns]), np.nan, standing.clip(0))


@cache
def marker_sets() -> pd.DataFrame:
    """Every marker's symbol x sets: 1 for a member."""
    return pd.get_dummies(_table()["tissue"], dtype=float).groupby(level=0).sum()


@cache
def _symbols() -> pd.Series:
    """A marker's symbol by each of its ids."""
    ids = _table().drop(columns="tissue").stack().dropna().str.upper().str.split().explode()
    symbols = pd.Series(ids.index.get_level_values(0), ids.to_numpy())
    return symbols[~symbols.index.duplicated()]


@cache
def _table() -> pd.DataFrame:
    return pd.read_csv(MARKER_TABLE, sep="\t", dtype=str, comment="#").set_index("symbol", drop=False)
