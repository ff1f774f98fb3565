"""Grow the best network in which a gene has a single parent, over many thousands of genes."""

from collections.abc import Iterator

import numpy as np
lazy from threadpoolctl import ThreadpoolController

from eigenvote.networks.gene_arborescence import ROOT
from eigenvote.networks.gene_scores import log_bayes_factor

BATCH = 64  # genes whose correlations come from one matrix product


def grow_tree(genes: np.ndarray, root_scores: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each gene with its parent or ROOT, parents first. `genes` is samples x genes, without NaN.

    `root_scores` holds each gene's log Bayes factor as a child of the root: -inf forbids that arc, and inf
    forces it. An arc between genes scores the same both ways, so the best arborescence is the maximum
    spanning tree. Prim's algorithm finds it, and whatever it has yielded when stopped is part of that tree.
    """
    pools = ThreadpoolController()
    samples, count = genes.shape
    units = np.ascontiguousarray((genes - genes.mean(axis=0)).T, dtype=np.float32)
    units /= np.maximum(np.sqrt(np.einsum("ij,ij->i", units, units)), 1e-9)[:, None]
    offers, parents = root_scores.astype(np.float32), np.full(count, ROOT)
    outside, unscored = np.ones(count, dtype=bool), np.ones(count, dtype=bool)
    scores: dict[int, np.ndarray] = {}
    for _ in range(count):
        gene = int(offers.argmax())
        yield gene, int(parents[gene])
        if unscored[gene]:
            # The genes with the best offers are likely to join next.
            waiting = np.flatnonzero(unscored)
            batch = waiting[np.argsort(-offers[waiting], kind="stable")[:BATCH]]
            unscored[batch] = False
            # Threaded BLAS changes the last bits, which in single precision decide between close arcs.
            with pools.limit(limits=1, user_api="blas"):
                correlations = dict(zip(batch.tolist(), units[batch] @ units.T, strict=True))
            scores |= {one: log_bayes_factor(1 - row**2, 1, samples) for one, row in correlations.items()}
        outside[gene], offers[gene] = False, -np.inf
        from_gene = scores.pop(gene)
        better = np.flatnonzero((from_gene > offers) & outside)
        offers[better], parents[better] = from_gene[better], gene
