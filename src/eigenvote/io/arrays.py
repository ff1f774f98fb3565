"""Work on a large matrix without holding a second copy of it."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from eigenvote.errors import InputError

BLOCK_VALUES = 1_000_000


def blocks(count: int, width: int) -> list[slice]:
    """Stretches of `count` rows that hold about a million values each."""
    step = max(1, BLOCK_VALUES // max(1, width))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def each_row(matrix: np.ndarray) -> Iterator[np.ndarray]:
    """Each row as one stretch of memory, however the matrix lies."""
    for block in blocks(*matrix.shape):
        yield from np.ascontiguousarray(matrix[block])


def column_moments(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, without its missing values."""
    means, deviations = np.full((2, matrix.shape[1]), np.nan)
    for block in blocks(*matrix.shape[::-1]):
        part = matrix[:, block]
        if len(part) > 1 and not np.isnan(part).any():
            means[block], deviations[block] = part.mean(axis=0), part.std(axis=0, ddof=1)
        else:
            table = pd.DataFrame(part, copy=False)
            means[block], deviations[block] = table.mean(), table.std()
    return means, deviations


def shrunk(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The rows and columns that two masks keep. It reuses the memory of `matrix`, which it spoils.

    Examples
    --------
    >>> shrunk(np.arange(6).reshape(3, 2), np.array([True, False, True]), np.array([True, True])).tolist()
    [[0, 1], [4, 5]]
    """
    if rows.all() and columns.all():
        return matrix
    if matrix.flags.f_contiguous and not matrix.flags.c_contiguous:
        return shrunk(matrix.T, columns, rows).T
    kept, width = np.flatnonzero(rows), int(columns.sum())
    # A small part is copied, so that the rest can be freed.
    if 4 * len(kept) * width < matrix.size or not matrix.flags.c_contiguous:
        return matrix[np.ix_(kept, columns)]
    result = matrix.reshape(-1)[: len(kept) * width].reshape(len(kept), width)
    for block in blocks(len(kept), matrix.shape[1]):
        result[block] = matrix[kept[block]][:, columns]
    return result


def own_matrix(frame: pd.DataFrame) -> np.ndarray:
    """The numbers of a frame that nothing else uses, to change in place. pandas locks its views."""
    matrix = frame.to_numpy()
    matrix.flags.writeable = True
    return matrix


def shrunk_frame(
    frame: pd.DataFrame, *, rows: np.ndarray | None = None, columns: np.ndarray | None = None
) -> pd.DataFrame:
    """As `shrunk`, and it spoils `frame` likewise."""
    rows = np.ones(frame.shape[0], bool) if rows is None else rows
    columns = np.ones(frame.shape[1], bool) if columns is None else columns
    matrix = shrunk(own_matrix(frame), rows, columns)
    return pd.DataFrame(matrix, frame.index[rows], frame.columns[columns], copy=False)


def machine_bytes() -> int:
    return math.prod(map(os.sysconf, ("SC_PHYS_PAGES", "SC_PAGE_SIZE")))


def require_room(shape: tuple[int, ...], name: str | Path) -> None:
    """Refuse a matrix that a file declares, before any memory is taken for it."""
    if (needed := 8 * math.prod(map(int, shape))) > machine_bytes() / 2:
        raise InputError(
            f"{name} holds {' x '.join(f'{size:,}' for size in shape)} values, which take "
            f"{needed / 1e9:,.0f} GB. The limit is half this machine's memory. Sum single cells by sample."
        )


def with_columns(table: pd.DataFrame, columns: pd.Index) -> pd.DataFrame:
    """`table.reindex(columns=columns)` for numbers, as one array.

    Where columns are missing, pandas goes on to split its result into thousands of slow pieces.

    Examples
    --------
    >>> with_columns(pd.DataFrame({"a": [1.0], "b": [2.0]}), pd.Index(["b", "c"])).to_dict("list")
    {'b': [2.0], 'c': [nan]}
    """
    if table.columns.equals(columns):
        return table
    places = table.columns.get_indexer(columns)
    rows = np.full((len(columns), len(table)), np.nan)
    rows[places >= 0] = table.to_numpy(float).T[places[places >= 0]]
    return pd.DataFrame(rows.T, table.index, columns, copy=False)
