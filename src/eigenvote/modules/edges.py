"""The strongest links inside each module, for viewers such as Cytoscape."""

import numpy as np
import pandas as pd

from eigenvote.errors import check_number
from eigenvote.modules.correlation import Profiles, correlate, prepare, to_similarity
from eigenvote.modules.overlap import CACHE_TILE_SIZE, upper_tiles
from eigenvote.modules.result import Modules
from eigenvote.modules.screening import check_network, gene_rows

COLUMNS = {"source": str, "target": str, "weight": float, "correlation": float, "module": int}


def strongest_edges(
    x: pd.DataFrame,
    modules: Modules,
    *,
    per_module: int = 500,
    network: str = "unsigned",
    correlation: str = "pearson",
) -> pd.DataFrame:
    """List the strongest links inside each module, as a table that Cytoscape imports.

    Parameters
    ----------
    x : DataFrame of shape (samples, genes)
        The table in which the modules were found.
    modules : Modules
        As `find_modules` gave them.
    per_module : int
        The most links for one module.
    network, correlation
        As in `find_modules`.

    Returns
    -------
    DataFrame
        `source`, `target`, `weight` (their adjacency), `correlation` and `module`; strongest first.

    Examples
    --------
    >>> from eigenvote import find_modules
    >>> random = np.random.default_rng(0)
    >>> pathways = random.normal(size=(50, 2)).repeat([60, 40], axis=1)
    >>> x = pd.DataFrame(pathways + random.normal(scale=0.5, size=pathways.shape)).add_prefix("gene")
    >>> strongest_edges(x, find_modules(x, power=6), per_module=2)["module"].tolist()
    [1, 1, 2, 2]
    """
    check_network(network, correlation)
    check_number("per_module", per_module, 1, whole=True)
    edges = []
    for module in range(1, modules.labels.max() + 1):
        members = x[modules.labels.index[modules.labels == module]]
        names = members.columns.tolist()
        pairs = _strongest_pairs(prepare(gene_rows(members), correlation), network, per_module)
        edges += [
            (names[int(first)], names[int(second)], similarity**modules.power, strength, module)
            for first, second, similarity, strength in pairs.tolist()
        ]
    return pd.DataFrame(edges, columns=list(COLUMNS)).astype(COLUMNS)


def _strongest_pairs(profiles: Profiles, network: str, count: int) -> np.ndarray:
    """Rows of gene, gene, similarity and correlation. Going by tiles bounds the memory."""
    best = np.empty((0, 4))
    for rows, columns in upper_tiles(len(profiles), CACHE_TILE_SIZE):
        correlations = correlate(profiles[rows], profiles[columns])
        similarity = to_similarity(correlations.copy(), network)
        wanted = similarity >= (best[-1, 2] if len(best) == count else 0)
        first, second = np.nonzero(np.triu(wanted, 1) if rows == columns else wanted)
        found = (
            first + rows.start,
            second + columns.start,
            similarity[first, second],
            correlations[first, second],
        )
        best = np.vstack([best, np.column_stack(found)])
        best = best[np.argsort(-best[:, 2], kind="stable")[:count]]
    return best
