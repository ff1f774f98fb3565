"""Hartemink's discretisation: few levels that keep what the columns say about each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.records import saved_as

LEVEL_COUNT = 3
BIN_COUNT = 20
MISSING = -1
TIE_TOLERANCE = 1e-9


@saved_as("levels")
@dataclass(frozen=True)
class Levels:
    cuts: pd.DataFrame
    """Two rising cut points x columns. A column with fewer than three levels has infinite ones."""

    @property
    def sizes(self) -> np.ndarray:
        """Each column's number of levels."""
        return np.isfinite(self.cuts.to_numpy()).sum(axis=0) + 1

    def apply(self, values: pd.DataFrame) -> pd.DataFrame:
        """Samples x fitted columns: the number of cut points below each value; -1 if missing or absent."""
        numbers = values.reindex(columns=self.cuts.columns).to_numpy(dtype=float)
        codes = (numbers[:, None] > self.cuts.to_numpy()).sum(axis=1)
        return pd.DataFrame(np.where(np.isnan(numbers), MISSING, codes), values.index, self.cuts.columns)


def fit_levels(values: pd.DataFrame) -> Levels:
    """Find two cut points for each column, by Hartemink's method.

    Each column starts as 20 quantile bins. Each round merges, in one column after another, the two
    neighbouring bins whose union keeps the most mutual information with the other columns. Tied quantiles
    give fewer bins, and a constant column one level.

    Parameters
    ----------
    values : DataFrame of shape (samples, variables)
        Without missing values.

    Returns
    -------
    Levels
        Its `apply` gives the codes 0, 1 and 2 to these or other samples, and -1 to a missing value.

    Examples
    --------
    >>> values = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 2)), columns=["ME1", "ME2"])
    >>> fit_levels(values).apply(pd.DataFrame({"ME1": [-9, 9], "ME2": [9, np.nan]}))
       ME1  ME2
    0    0    2
    1    2   -1
    """
    numbers = values.to_numpy(dtype=float)
    if not numbers.size:
        raise InputError("There are no values to cut into levels. Give at least one sample and one column.")
    if (gaps := values.columns[~np.isfinite(numbers).all(axis=0)]).size:
        raise InputError(f"{listing(gaps)}: missing or infinite values. Fill them in or drop those samples.")

    cuts = [_quantile_cuts(column) for column in numbers.T]
    joint = _joint_counts(numbers, cuts)
    counts = np.arange(len(numbers) + 1)
    count_log_count = counts * np.log(np.maximum(counts, 1))
    bins = [[column * BIN_COUNT + own for own in range(len(cuts[column]) + 1)] for column in range(len(cuts))]

    for _ in range(BIN_COUNT - LEVEL_COUNT):
        for column, own in enumerate(bins):
            if len(own) > LEVEL_COUNT:
                lower = _best_merge(joint[own], joint[own, own], len(cuts) - 1, count_log_count)
                kept, gone = own[lower], own.pop(lower + 1)
                joint[kept] += joint[gone]
                joint[:, kept] += joint[:, gone]
                joint[:, gone] = 0
                del cuts[column][lower]

    padded = [[*sorted(set(points)), np.inf, np.inf][: LEVEL_COUNT - 1] for points in cuts]
    return Levels(pd.DataFrame(np.transpose(padded), columns=values.columns))


def _quantile_cuts(column: np.ndarray) -> list[float]:
    """Cuts midway between two values, so that rounding cannot move a training sample to another level."""
    distinct = np.unique(column)
    if len(distinct) == 1:
        return []
    # As in bnlearn, take the most bins whose edges differ. If even three tie, let some of the 20 be empty.
    choices = (np.arange(bins + 1) / bins for bins in range(BIN_COUNT, LEVEL_COUNT - 1, -1))
    untied = (shares for shares in choices if np.diff(np.quantile(column, shares)).all())
    shares = next(untied, np.arange(BIN_COUNT + 1) / BIN_COUNT)
    highest_in_bin = np.quantile(column, shares[1:-1], method="lower")
    below = np.minimum(np.searchsorted(distinct, highest_in_bin), len(distinct) - 2)
    return ((distinct[below] + distinct[below + 1]) / 2).tolist()


def _joint_counts(numbers: np.ndarray, cuts: list[list[float]]) -> np.ndarray:
    """The samples shared by every two bins, with 20 places for the bins of each column."""
    member = np.zeros((len(numbers), len(cuts) * BIN_COUNT), dtype=np.float32)
    for column, points in enumerate(cuts):
        member[np.arange(len(numbers)), column * BIN_COUNT + np.searchsorted(points, numbers[:, column])] = 1
    return (member.T @ member).astype(np.int32)


def _best_merge(rows: np.ndarray, sizes: np.ndarray, others: int, count_log_count: np.ndarray) -> int:
    """Which of a column's bins to merge with the next, from their rows of joint counts and their sizes."""

    def growth(counts: np.ndarray) -> np.ndarray:
        apart = count_log_count.take(counts).sum(axis=1)
        return count_log_count.take(counts[:-1] + counts[1:]).sum(axis=1) - apart[:-1] - apart[1:]

    # n I(X; Y) is the sum of c log c over the cells, less that over X's bins, less terms that no merge in X
    # changes. The cells that X shares with itself do not grow.
    change = growth(rows) - others * growth(sizes[:, None])
    if np.ptp(change) < TIE_TOLERANCE:  # With no information to keep, aim for levels of equal size.
        return int(np.argmin(sizes[:-1] + sizes[1:]))
    return int(np.argmax(change > change.max() - TIE_TOLERANCE))
