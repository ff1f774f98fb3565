"""Find modules of co-expressed genes as WGCNA does in one block, in one cohort or common to several."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from eigenvote.errors import InputError, check_number
from eigenvote.modules.consensus import consensus_overlap
from eigenvote.modules.correlation import prepare
from eigenvote.modules.linkage import average_linkage
from eigenvote.modules.memory import network_gigabytes
from eigenvote.modules.overlap import raise_to_adjacency, similarity_matrix, turn_into_overlap
from eigenvote.modules.power import choose_power, power_fits, worst_fits
from eigenvote.modules.refinement import refine
from eigenvote.modules.result import Modules
from eigenvote.modules.screening import (
    MIN_NETWORK_SIZE,
    ScreenedCohort,
    check_network,
    screen,
)
from eigenvote.modules.thinning import MIN_THINNED_SIZE, evenly_spaced, recruit, thinned
from eigenvote.modules.tree_cut import CORE_SCATTER, cut_tree


def find_modules(
    x: pd.DataFrame | Sequence[pd.DataFrame],
    power: float | None = None,
    min_size: int = 20,
    threads: int | None = None,
    *,
    network: str = "unsigned",
    correlation: str = "pearson",
    merge_height: float = 0.15,
    deep_split: int = 2,
    max_genes: int = 50_000,
    exact: bool = True,
) -> Modules:
    """Group genes into co-expression modules, as WGCNA's `blockwiseModules` does.

    Genes are clustered by the topological overlap (TOM) of the network similarity ** power. Several
    cohorts give the modules that hold in all of them, as `blockwiseConsensusModules` does.

    Parameters
    ----------
    x : DataFrame of shape (samples, genes), or a list of them
        Expression on a log scale, NaN where missing. Cohorts are matched by column name. They may differ
        in platform, scale and genes.
    power : float, optional
        The soft power, from 1 to 30. By default the smallest of 1 to 20 that makes every cohort's network
        nearly scale-free.
    min_size : int
        The fewest genes in a module.
    threads : int, optional
        All cores by default. It has no effect on the result.
    network : {"unsigned", "signed"}
        Similarity is |r|, or (1 + r) / 2, which keeps anticorrelated genes apart.
    correlation : {"pearson", "bicor"}
        The biweight midcorrelation withstands outlying samples.
    merge_height : float
        Modules merge when their eigengenes correlate by 1 minus this.
    deep_split : int
        From 0 to 4; higher gives more and smaller modules.
    max_genes : int
        More are refused, because memory grows with their square.
    exact : bool
        False clusters at most 2,500 evenly spaced genes, and the others join modules by kME. That is far
        faster, and gives about the large modules, but misses small ones.

    Returns
    -------
    Modules
        `labels` is a Series over the genes of all cohorts: 1 is the largest module, and 0 marks genes in
        none, among them those that are constant or half missing. `power` is the power used.

    References
    ----------
    Langfelder and Horvath (2008), BMC Bioinformatics 9:559, and (2007), BMC Systems Biology 1:54.

    Examples
    --------
    Sixty simulated genes follow one pathway, and forty another:

    >>> random = np.random.default_rng(0)
    >>> def cohort(samples):
    ...     pathways = random.normal(size=(samples, 2)).repeat([60, 40], axis=1)
    ...     return pd.DataFrame(pathways + random.normal(scale=0.5, size=pathways.shape))
    >>> find_modules(cohort(50), power=6).labels.value_counts().to_dict()
    {1: 60, 2: 40}

    A cohort that lacks genes takes none from the others:

    >>> find_modules([cohort(50), cohort(30).iloc[:, ::2]], power=6).labels.value_counts().to_dict()
    {1: 60, 2: 40}
    """
    check_network(network, correlation, threads)
    if power is not None:
        check_number("power", power, 1, 30)
    check_number("min_size", min_size, 2, whole=True)
    check_number("merge_height", merge_height, 0, 1)
    check_number("deep_split", deep_split, 0, len(CORE_SCATTER) - 1, whole=True)
    check_number("max_genes", max_genes, MIN_NETWORK_SIZE, whole=True)
    screening = screen(x if isinstance(x, list | tuple) else [x])
    cohorts, notes, genes = screening.cohorts, screening.notes, len(screening.clustered)
    chosen = np.arange(genes) if exact else evenly_spaced(genes)
    _check_size(len(chosen), len(cohorts), max_genes)
    share, least = len(chosen) / genes, min_size
    if share < 1:
        cohorts = thinned(cohorts, chosen)
        least = max(round(share * min_size), min(min_size, MIN_THINNED_SIZE))
        notes.append(f"{len(chosen):,} of the {genes:,} genes were clustered, and the others placed by kME.")

    def similarity(cohort: ScreenedCohort) -> np.ndarray:
        profiles = prepare(cohort.values, correlation, dtype=np.float32)
        return similarity_matrix(profiles, network, threads=threads)

    def to_overlap(square: np.ndarray) -> np.ndarray:
        raise_to_adjacency(square, used_power, threads=threads)
        turn_into_overlap(square, share=share, threads=threads)
        return square

    # The first cohort's similarities serve both the choice of power and the overlap.
    waiting = [similarity(cohorts[0])]

    def similarities() -> Iterator[np.ndarray]:
        yield waiting.pop()
        yield from map(similarity, cohorts[1:])

    fits = None
    if power is None:
        squares = chain(waiting, map(similarity, cohorts[1:]))
        fits = worst_fits(list(map(partial(power_fits, share=share, threads=threads), squares)))
        samples = median_low(cohort.values.shape[1] for cohort in cohorts)
        power, fallback = choose_power(fits, samples=samples, network=network)
        notes += fallback
    used_power = power
    overlap = consensus_overlap(
        map(to_overlap, similarities()), [cohort.genes for cohort in cohorts], threads=threads
    )
    linkage = average_linkage(overlap)
    branches = cut_tree(linkage, overlap, min_size=least, deep_split=deep_split)
    del overlap

    options: dict[str, Any] = {"network": network, "correlation": correlation, "threads": threads}
    found, labels = np.zeros(genes, int), np.zeros(len(screening.names), int)
    with threadpool_limits(1, user_api="blas"):
        found[chosen] = refine(branches, cohorts, min_size=least, merge_height=merge_height, **options)
        if share < 1:
            found = recruit(found, chosen, screening.cohorts, min_size=min_size, **options)
    labels[screening.clustered] = found
    by_gene = pd.Series(labels, index=screening.names, name="module")
    return Modules(by_gene, power, fits, linkage, screening.names[screening.clustered[chosen]], tuple(notes))


def _check_size(genes: int, cohorts: int, max_genes: int) -> None:
    if genes > max_genes:
        raise InputError(
            f"A network of {genes:,} genes needs about {network_gigabytes(genes, cohorts=cohorts):.1f} GB, "
            f"and the limit is {max_genes:,} genes. Keep fewer genes, or raise max_genes."
        )
