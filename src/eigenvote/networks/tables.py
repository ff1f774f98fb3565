"""A node's conditional probabilities, smoothed so that rare and unseen parent combinations make sense."""

import math
from dataclasses import dataclass

import numpy as np

from eigenvote.records import saved_as


@saved_as("probability-table")
@dataclass(frozen=True)
class Table:
    """Counts of the cells that occur; a table with many parents is nearly empty."""

    family: tuple[int, ...]
    """The numbers of the parents, then of the node."""
    shape: tuple[int, ...]
    """The number of levels of each."""
    cells: tuple[int, ...]
    """Positions in the flattened table."""
    counts: tuple[int, ...]

    def probabilities(self) -> np.ndarray:
        """P(level | parents) = (count + guess) / (count of the parents' combination + 1), shaped as `shape`.

        The guess is naive Bayes on the parents, with one added to every count. An unseen combination thus
        follows what each parent says alone, and a node without parents its own frequencies.
        """
        counts = np.zeros(math.prod(self.shape))
        counts[list(self.cells)] = self.counts
        counts = counts.reshape(self.shape)
        parents = tuple(range(counts.ndim - 1))
        guess = counts.sum(axis=parents) + 1
        for parent in parents:
            pairs = counts.sum(axis=parents[:parent] + parents[parent + 1 :], keepdims=True) + 1
            guess = guess * pairs / pairs.sum(axis=parent, keepdims=True)
        smoothed = counts + guess / guess.sum(axis=-1, keepdims=True)
        return smoothed / smoothed.sum(axis=-1, keepdims=True)


def fit_table(codes: np.ndarray, sizes: np.ndarray, family: list[int]) -> Table:
    """Count a family, parents first, in samples x nodes of codes; `sizes` gives each node's levels."""
    shape = tuple(sizes[family].tolist())
    cells, counts = np.unique(np.ravel_multi_index(tuple(codes[:, family].T), shape), return_counts=True)
    return Table(tuple(family), shape, tuple(cells.tolist()), tuple(counts.tolist()))
