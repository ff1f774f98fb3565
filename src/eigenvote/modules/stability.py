"""How far modules depend on the number of genes kept (Table S1 of Agrahari et al. 2018)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, check_number
from eigenvote.modules.detection import find_modules
from eigenvote.modules.result import Modules

SHARES = (0.99, 0.98, 0.97, 0.96, 0.95, 0.9, 0.8)
COLUMNS = {
    "share": float,
    "module": int,
    "size": int,
    "match": int,
    "shared": int,
    "overlap": float,
    "jaccard": float,
}


def module_stability(
    x: pd.DataFrame,
    modules: Modules,
    *,
    shares: Sequence[float] = SHARES,
    threads: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Find the modules again on fewer and fewer genes, and see where each one's genes go.

    Parameters
    ----------
    x : DataFrame of shape (samples, genes)
        The table in which the modules were found, with genes from the most significant down.
    modules : Modules
        As `find_modules` gave them.
    shares : sequence of float
        Of the genes to keep. Each costs one network.
    threads : int, optional
    **settings
        For `find_modules`. Without a power among them, that of `modules` is kept.

    Returns
    -------
    DataFrame
        In each row, `size` genes of `module` are among that `share` of the genes, and `shared` of them fall
        in `match`, the new module that holds most (0 if none does). `overlap` is shared / size. `jaccard`
        divides by the union of the two, so it also falls when a larger module swallows this one.

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> pathways = random.normal(size=(50, 2)).repeat([60, 40], axis=1)
    >>> x = pd.DataFrame(pathways + random.normal(scale=0.5, size=pathways.shape))
    >>> module_stability(x, find_modules(x, power=6), shares=[0.9])
       share  module  size  match  shared  overlap  jaccard
    0    0.9       1    60      1      60      1.0      1.0
    1    0.9       2    30      2      30      1.0      1.0
    """
    for share in shares:
        check_number("A share of the genes", share, 0, 1)
    if x.columns.has_duplicates or not x.columns.isin(modules.labels.index).all():
        raise InputError("Stability needs the table in which the modules were found, with each gene once.")
    settings["power"] = settings.get("power") or modules.power
    original = modules.labels[x.columns].to_numpy()
    count = int(modules.labels.max())
    rows = []
    for share in shares if count else ():
        kept = round(share * x.shape[1])
        again = find_modules(x.iloc[:, :kept], threads=threads, **settings).labels.to_numpy()
        for module in range(1, count + 1):
            landed = again[original[:kept] == module]
            counts = np.bincount(landed[landed > 0], minlength=1)
            match, shared, size = counts.argmax(), counts.max(), len(landed)
            union = size + np.sum(again == match) - shared
            ratios = (shared / size, shared / union) if size else (np.nan, np.nan)
            rows.append((share, module, size, match, shared, *ratios))
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
