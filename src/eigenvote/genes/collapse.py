"""Collapse a new cohort's features to the training genes, without labels and sample by sample."""

import numpy as np
import pandas as pd


def collapse_to_genes(values: pd.DataFrame, genes: pd.Series, training_probes: pd.Series) -> pd.DataFrame:
    """Samples x the training genes that the cohort has.

    `genes` gives each feature's training gene or NaN, `training_probes` each training gene's probe.
    That very probe is taken where the cohort has it; otherwise the mean of the gene's features.
    """
    targets = training_probes.index.get_indexer(genes)
    is_training_probe = (targets >= 0) & (training_probes.to_numpy()[targets] == values.columns.to_numpy())
    taken = np.flatnonzero(
        is_training_probe | ((targets >= 0) & ~np.isin(targets, targets[is_training_probe]))
    )
    taken = taken[np.argsort(targets[taken], kind="stable")]
    found, starts = np.unique(targets[taken], return_index=True)
    # Genes in rows, as pandas keeps them.
    rows, sizes = values.to_numpy().T, np.diff(starts, append=len(taken))
    matrix = rows[taken[starts]].astype(float, copy=False)
    if (several := sizes > 1).any():
        features, bounds = rows[taken[several.repeat(sizes)]], sizes[several].cumsum() - sizes[several]
        counts = np.add.reduceat(~np.isnan(features), bounds)
        matrix[several] = np.add.reduceat(np.nan_to_num(features), bounds) / np.where(counts, counts, np.nan)
    return pd.DataFrame(matrix.T, values.index, training_probes.index[found], copy=False)
