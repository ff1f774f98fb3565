"""Bayesian networks learned from bootstrap resamples of a table of levels."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, check_number, listing, suggestion
from eigenvote.networks.climb import climb
from eigenvote.networks.workspace import NONE, pack
from eigenvote.parallel import map_pieces

NETWORKS_PER_PIECE = 25


@dataclass(frozen=True)
class Network:
    arcs: tuple[tuple[Hashable, Hashable], ...]
    """Pairs of parent and child."""
    score: float
    """BDeu with prior size 1, on the whole table."""


@dataclass(frozen=True)
class Networks:
    """Each `Network` by its number, stored as arrays."""

    nodes: tuple[Hashable, ...]
    arcs: np.ndarray
    """Arcs x 3: the numbers of the network, the parent and the child, in rising order."""
    scores: np.ndarray

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, number: int) -> Network:
        number = range(len(self))[number]
        start, stop = np.searchsorted(self.arcs[:, 0], [number, number + 1])
        arcs = tuple((self.nodes[parent], self.nodes[child]) for _, parent, child in self.arcs[start:stop])
        return Network(arcs, float(self.scores[number]))

    def __iter__(self) -> Iterator[Network]:
        return (self[number] for number in range(len(self)))

    def shares_in_best_third(self) -> np.ndarray:
        """Parents x children: the share of the best-scoring third of the networks that holds each arc."""
        # Equivalent networks differ in their last bits only, which must not decide between them.
        best = np.argsort(-self.scores.round(6), kind="stable")[: -(-len(self) // 3)]
        _, parents, children = self.arcs[np.isin(self.arcs[:, 0], best)].T
        size = len(self.nodes)
        return np.bincount(parents * size + children, minlength=size**2).reshape(size, size) / len(best)


def bootstrap_networks(
    levels: pd.DataFrame,
    count: int = 500,
    sink: Hashable | None = "Effect",
    seed: int = 1,
    threads: int | None = None,
) -> Networks:
    """Learn a discrete Bayesian network from each bootstrap resample, by hill climbing.

    Each search starts from the empty graph and adds, deletes or reverses the arc that most raises the BDeu
    score (prior size 1), until none does. It finds the arcs that bnlearn's `hc` finds.

    Parameters
    ----------
    levels : DataFrame of shape (samples, nodes)
        Integer codes from 0, none missing. A node's levels are the codes that occur in its column.
    count : int
        Resamples. A larger count only appends networks.
    sink : column name or None
        No arc leaves this node.
    seed : int
    threads : int, optional
        All cores by default. It has no effect on the result.

    Returns
    -------
    Networks
        A sequence of `count` networks, each with its `arcs` and its `score` on the whole table.

    References
    ----------
    Agrahari et al. (2018), Scientific Reports, doi:10.1038/s41598-018-24758-5.

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> levels = pd.DataFrame(random.integers(3, size=(200, 2)), columns=["ME1", "ME2"])
    >>> networks = bootstrap_networks(levels.assign(Effect=levels["ME1"] // 2), count=30)
    >>> len(networks), networks[0].arcs
    (30, (('ME1', 'Effect'),))
    """
    check_number("count", count, 1, whole=True)
    check_number("seed", seed, 0, whole=True)
    if threads is not None:
        check_number("threads", threads, 1, whole=True)
    codes = _checked_codes(levels)
    nodes = tuple(levels.columns)
    if sink is not None and sink not in nodes:
        hint = suggestion(str(sink), map(str, nodes))
        raise InputError(f"The sink '{sink}' is not a column. {hint} For no sink, pass sink=None.")
    data = pack(codes, sink=NONE if sink is None else nodes.index(sink))

    def learn(first: int) -> tuple[np.ndarray, np.ndarray]:
        size, rows = min(NETWORKS_PER_PIECE, count - first), len(codes)
        draws = np.random.default_rng([seed, first]).integers(rows, size=(size, rows))
        copies = np.bincount((draws + rows * np.arange(size)[:, None]).ravel(), minlength=draws.size)
        arcs, scores = climb(data, copies.reshape(size, rows))
        places = np.flatnonzero(arcs) + first * len(nodes) ** 2
        return np.array(np.unravel_index(places, (count, len(nodes), len(nodes)))), scores

    pieces = map_pieces(learn, range(0, count, NETWORKS_PER_PIECE), threads=threads, title="Networks")
    arcs, scores = (np.hstack(parts) for parts in zip(*pieces, strict=True))
    return Networks(nodes, arcs.T, scores)


def _checked_codes(levels: pd.DataFrame) -> np.ndarray:
    """Rows x nodes, renumbered without gaps."""
    if not isinstance(levels, pd.DataFrame) or levels.empty:
        raise InputError("levels must be a pandas frame with a row per sample and a column per node.")
    if (repeated := levels.columns[levels.columns.duplicated()]).size:
        raise InputError(f"Columns share a name: {listing(repeated)}. Give each node its own.")
    remedy = "Give whole numbers from 0: cut measurements with fit_levels, and code or drop the rest."
    try:
        numbers = levels.to_numpy(dtype=float, na_value=np.nan).T
    except (TypeError, ValueError) as error:
        raise InputError(f"levels holds values that are not numbers ({error}). {remedy}") from error
    valid = np.isfinite(numbers) & (numbers >= 0) & (numbers == np.floor(numbers))
    if (faulty := levels.columns[~valid.all(axis=1)]).size:
        raise InputError(f"{listing(faulty)}: missing, negative or fractional levels. {remedy}")
    return np.column_stack([np.searchsorted(np.unique(column), column) for column in numbers])
