"""Whether modules hold together in another cohort (Langfelder, Luo, Oldham and Horvath 2011)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from eigenvote.errors import check_number
from eigenvote.modules.correlation import prepare, to_similarity
from eigenvote.modules.screening import check_network, check_unique, gene_rows, usable
from eigenvote.modules.summary_profile import first_component
from eigenvote.parallel import map_pieces

MIN_MODULE_SIZE = 4
MAX_MODULE_SIZE = 1000  # Z grows with size, so WGCNA samples larger modules down to this
DENSITY, CONNECTIVITY = slice(4), slice(4, 7)


def module_preservation(
    reference: pd.DataFrame,
    test: pd.DataFrame,
    labels: pd.Series,
    *,
    permutations: int = 100,
    seed: int = 1,
    threads: int | None = None,
    network: str = "unsigned",
    correlation: str = "pearson",
) -> pd.DataFrame:
    """Test whether modules hold together in another cohort, as WGCNA's `modulePreservation` does.

    Four statistics of density and three of connectivity are each turned into a Z score against random sets
    of the test cohort's genes.

    Parameters
    ----------
    reference, test : DataFrame of shape (samples, genes)
        The cohort in which the modules were found, and another. Genes are matched by name.
    labels : Series
        Each gene's module; 0 is unassigned.
    permutations : int
        Random gene sets for each module.
    seed : int
    threads, network, correlation
        As in `find_modules`.

    Returns
    -------
    DataFrame
        A row for each module. `size` counts its genes that are usable in both cohorts; under four, the scores
        are NaN. `z_summary` is the mean of `z_density` and `z_connectivity`: above 10 is strong evidence of
        preservation, under 2 none. `median_rank` ranks the raw statistics among the modules (1 is best), and
        depends less on size.

    Examples
    --------
    Of two simulated modules, the second is noise in the other cohort:

    >>> random = np.random.default_rng(0)
    >>> labels = pd.Series(np.repeat([1, 2, 0], [40, 40, 200]))
    >>> def cohort(*active):
    ...     signal = random.normal(size=(60, 3))[:, labels] * labels.isin(active).to_numpy()
    ...     return pd.DataFrame(signal * np.linspace(2, 1, 280) + random.normal(size=signal.shape))
    >>> table = module_preservation(cohort(1, 2), cohort(1), labels, permutations=20)
    >>> (table["z_summary"] > 2).tolist()
    [True, False]
    """
    check_network(network, correlation, threads)
    check_number("permutations", permutations, 2, whole=True)
    check_number("seed", seed, 0, whole=True)
    known, new, present = _shared_genes(reference, test, labels, correlation)
    table = pd.DataFrame({"module": np.unique(labels[labels > 0])})
    table["size"] = np.array([np.sum(present == module) for module in table["module"]], int)
    scored = table[table["size"] >= MIN_MODULE_SIZE].sort_values("size", ascending=False, kind="stable")
    columns = ["z_summary", "median_rank", "z_density", "z_connectivity"]
    if scored.empty:
        return table.reindex(columns=[*table, *columns])

    random = np.random.default_rng(seed)
    members = [
        random.permutation(np.flatnonzero(present == module))[:MAX_MODULE_SIZE] for module in scored.module
    ]
    with threadpool_limits(1, user_api="blas"):
        patterns = [_Pattern.of(known[genes], network) for genes in members]
        observed = np.array(
            [pattern.compare_exactly(new[genes]) for pattern, genes in zip(patterns, members, strict=True)]
        )
    draws = [random.choice(len(new), len(members[0]), replace=False) for _ in range(permutations)]
    chance = map_pieces(
        lambda genes: _by_chance(patterns, new[genes], network), draws, threads=threads, title="Preservation"
    )
    spread = np.std(chance, axis=0, ddof=1)
    z_scores = pd.DataFrame((observed - np.mean(chance, axis=0)) / np.where(spread > 1e-7, spread, np.nan))
    groups = pd.concat([z_scores.iloc[:, group].median(axis=1) for group in (DENSITY, CONNECTIVITY)], axis=1)
    ranks = pd.DataFrame(observed).rank(ascending=False).median(axis=1)
    return table.join(
        pd.DataFrame(np.column_stack([groups.mean(axis=1), ranks, groups]), scored.index, columns)
    )


def _shared_genes(
    reference: pd.DataFrame, test: pd.DataFrame, labels: pd.Series, correlation: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Unit rows in each cohort, and labels, of the genes that are usable in both."""
    check_unique(labels.index, reference.columns, test.columns)
    labels = labels[labels.index.isin(reference.columns) & labels.index.isin(test.columns)]
    cohorts = [gene_rows(cohort[labels.index]) for cohort in (reference, test)]
    genes, samples = zip(*map(usable, cohorts), strict=True)
    both = genes[0] & genes[1]
    if not both.any():
        return np.empty(0), np.empty(0), np.empty(0)
    known, new = (
        prepare(values[np.ix_(both, kept)], correlation, dtype=np.float32).unit
        for values, kept in zip(cohorts, samples, strict=True)
    )
    return known, new, labels.to_numpy()[both]


@dataclass(frozen=True)
class _Pattern:
    """A module as the reference cohort shows it. Squares have a zero diagonal."""

    network: str
    correlations: np.ndarray
    signs: np.ndarray
    connectivity: np.ndarray
    membership: np.ndarray
    mean: float
    deviation: float

    @classmethod
    def of(cls, unit: np.ndarray, network: str) -> _Pattern:
        correlations, adjacency = _network(unit, network)
        pairs = correlations[np.triu_indices(len(unit), 1)].astype(float)
        signs, connectivity = np.sign(correlations), adjacency.sum(axis=1)
        return cls(network, correlations, signs, connectivity, _membership(unit), pairs.mean(), pairs.std())

    def compare_exactly(self, unit: np.ndarray) -> list[float]:
        return self.compare(*_network(unit, self.network), _membership(unit))

    def compare(self, correlations: np.ndarray, adjacency: np.ndarray, membership: np.ndarray) -> list[float]:
        """The seven statistics of as many genes in the test cohort."""
        size = len(membership)
        ones = np.ones(size, np.float32)
        connectivity = adjacency @ ones

        def over_pairs(row_sums: np.ndarray) -> float:
            return float(row_sums.sum(dtype=float)) / (size * (size - 1))

        mean = over_pairs(correlations @ ones)
        deviation = max(over_pairs(np.vecdot(correlations, correlations)) - mean**2, 0) ** 0.5
        covariance = over_pairs(np.vecdot(self.correlations, correlations)) - self.mean * mean
        return [
            float(membership @ membership) / size,  # variance explained by the eigengene
            abs(float(np.sign(self.membership) @ membership)) / size,
            over_pairs(np.vecdot(self.signs, correlations)),
            over_pairs(connectivity),
            _pearson(self.connectivity, connectivity),
            abs(_pearson(self.membership, membership)),
            covariance / (self.deviation * deviation) if self.deviation * deviation > 0 else np.nan,
        ]


def _by_chance(patterns: list[_Pattern], unit: np.ndarray, network: str) -> list[list[float]]:
    """Each module's statistics on random genes. Modules, largest first, take the first genes of one draw."""
    correlations, adjacency = _network(unit, network)
    membership = correlations[np.vecdot(correlations, correlations).argmax()] + np.float32(1e-3)
    rows = []
    for pattern in patterns:
        size = len(pattern.membership)
        block = correlations[:size, :size]
        membership = _iterate_membership(block, membership[:size])
        rows.append(pattern.compare(block, adjacency[:size, :size], membership))
    return rows


def _network(unit: np.ndarray, network: str) -> tuple[np.ndarray, np.ndarray]:
    """Correlations, and adjacencies at the fixed power of these statistics: 6, or 12 when signed."""
    correlations = unit @ unit.T
    adjacency = np.maximum(to_similarity(correlations.copy(), network), 1e-3)  # no denormals
    adjacency *= adjacency * adjacency
    for _ in range(2 if network == "signed" else 1):
        adjacency *= adjacency
    for square in (correlations, adjacency):
        np.fill_diagonal(square, 0)
    return correlations, adjacency


def _membership(unit: np.ndarray) -> np.ndarray:
    """Each gene's correlation with the first principal component, up to a common sign."""
    component = first_component(unit)
    return unit @ component / np.linalg.norm(component)


def _iterate_membership(correlations: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The same by power iteration, which from the last module's answer takes a few steps."""
    vector, previous = start / np.linalg.norm(start), 0.0
    while True:
        vector += correlations @ vector
        eigenvalue = float(vector @ vector) ** 0.5
        vector /= eigenvalue
        if not eigenvalue > previous * (1 + 1e-4):
            return vector * eigenvalue**0.5
        previous = eigenvalue


def _pearson(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first - first.sum() / len(first), second - second.sum() / len(second)
    length = (float(first @ first) * float(second @ second)) ** 0.5
    return float(first @ second) / length if length > 0 else np.nan
