"""Find modules of co-expressed genes as WGCNA's blockwiseModules does in one block."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from eigenvote.errors import InputError, listing
from eigenvote.modules.correlation import prepare
from eigenvote.modules.linkage import average_linkage
from eigenvote.modules.overlap import raise_to_adjacency, similarity_matrix, turn_into_overlap
from eigenvote.modules.power import choose_power, power_fits
from eigenvote.modules.refinement import refine
from eigenvote.modules.result import Modules
from eigenvote.modules.screening import FEWEST_FOR_MODULES, check_network, check_number, gene_rows, usable
from eigenvote.modules.tree_cut import CORE_SCATTER, cut_tree

BYTES_PER_PAIR = 4.5


def find_modules(
    x: pd.DataFrame,
    power: float | None = None,
    min_size: int = 20,
    threads: int | None = None,
    *,
    network: str = "unsigned",
    correlation: str = "pearson",
    merge_height: float = 0.15,
    deep_split: int = 2,
    max_genes: int = 40_000,
) -> Modules:
    """Group the genes of `x` (samples x genes, NaN where missing) into co-expression modules.

    Genes are clustered by the topological overlap of the network similarity ** power, where similarity
    is |r| ("unsigned") or (1 + r) / 2 ("signed") and r is "pearson" or "bicor". Without a `power`, the
    smallest of 1 to 20 that makes the network nearly scale-free is taken. `deep_split` (0 to 4) cuts
    the tree more finely as it rises; modules whose eigengenes correlate by 1 - `merge_height` merge.
    Memory grows with the square of the genes, so more than `max_genes` are refused.

    Label 0 marks genes in no module, among them those that are constant or half missing.
    """
    check_network(network, correlation, threads)
    if power is not None:
        check_number("power", power, 1, 30)
    check_number("min_size", min_size, 2, whole=True)
    check_number("merge_height", merge_height, 0, 1)
    check_number("deep_split", deep_split, 0, len(CORE_SCATTER) - 1, whole=True)
    check_number("max_genes", max_genes, FEWEST_FOR_MODULES, whole=True)
    values = gene_rows(x)
    genes, samples = usable(values)
    _check_size(genes, samples, max_genes)
    values = values[np.ix_(genes, samples)]
    notes = _notes_on_unusable(x.columns[~genes], x.index[~samples])

    square = similarity_matrix(prepare(values, correlation, dtype=np.float32), network, threads=threads)
    fits = None
    if power is None:
        fits = power_fits(square, threads=threads)
        power, fallback = choose_power(fits, samples=values.shape[1], network=network)
        notes += fallback
    raise_to_adjacency(square, power, threads=threads)
    turn_into_overlap(square, threads=threads)
    linkage = average_linkage(square)
    branches = cut_tree(linkage, square, min_size=min_size, deep_split=deep_split)
    del square

    labels = np.zeros(len(genes), int)
    with threadpool_limits(1, user_api="blas"):
        labels[genes] = refine(
            branches,
            values,
            network=network,
            correlation=correlation,
            min_size=min_size,
            merge_height=merge_height,
            threads=threads,
        )
    by_gene = pd.Series(labels, index=x.columns, name="module")
    return Modules(by_gene, power, fits, linkage, x.columns[genes], tuple(notes))


def _check_size(genes: np.ndarray, samples: np.ndarray, max_genes: int) -> None:
    count = int(genes.sum())
    if min(count, samples.sum()) < FEWEST_FOR_MODULES:
        raise InputError(
            f"Finding modules needs at least {FEWEST_FOR_MODULES} samples and {FEWEST_FOR_MODULES} genes "
            f"that vary, each with more than half of its values. This table of {len(samples)} samples (rows) "
            f"and {len(genes)} genes (columns) has fewer. Add samples, or keep more genes."
        )
    if count > max_genes:
        raise InputError(
            f"A network of {count:,} genes needs about {BYTES_PER_PAIR * count**2 / 1e9:.1f} GB, and the "
            f"limit is {max_genes:,} genes. Keep fewer genes, or raise max_genes."
        )


def _notes_on_unusable(genes: pd.Index, samples: pd.Index) -> list[str]:
    kinds = (
        ("Genes left unassigned because they are constant or at least half missing", genes),
        ("Samples left out of module detection because they are at least half missing", samples),
    )
    return [f"{reason}: {len(names):,} ({listing(names)})." for reason, names in kinds if len(names)]
