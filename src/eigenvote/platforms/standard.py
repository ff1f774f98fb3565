"""Standardise genes, by the training cohort's means and deviations or by a batch's own."""

import pandas as pd

from eigenvote.io.arrays import with_columns


def standardise(values: pd.DataFrame, centres: pd.Series, spreads: pd.Series) -> pd.DataFrame:
    """Samples x the columns that `centres` names; NaN for one that `values` lacks."""
    aligned = values.reindex(columns=centres.index).to_numpy()
    return pd.DataFrame((aligned - centres.to_numpy()) / spreads.to_numpy(), values.index, centres.index)


def training_moments(values: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each gene's mean and deviation. A gene with nothing left to scale gets the deviation 1."""
    means, deviations = values.mean(), values.std()
    return means, deviations.where(deviations > 1e-9 * means.abs(), 1.0)


def batch_moments(values: pd.DataFrame, genes: pd.Index) -> tuple[pd.Series, pd.Series]:
    """These genes' means and deviations in a batch; NaN for one that is absent or constant there."""
    values = with_columns(values, genes)
    return values.mean(), values.std().where(values.max() > values.min())
