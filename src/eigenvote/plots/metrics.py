"""Figures of the classifiers' metrics."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eigenvote.errors import InputError
from eigenvote.evaluation.pooling import forest_table, left_out_rows, pool
from eigenvote.plots.arguments import (
    check_choice,
    finished,
    names_as_text,
    new_axes,
    rows_with,
    table_of,
    unseen_rows,
)
from eigenvote.report.figures import heatmaps
from eigenvote.report.figures.forests import draw_forest
from eigenvote.report.figures.performance import draw_intervals


@names_as_text
def performance(metrics: Any, measure: str = "auc", *, ax: Axes | None = None) -> Figure:
    """A measure with its 95% interval, for every classifier on every cohort that it did not learn from.

    Parameters
    ----------
    metrics : DataFrame or Results
        The table metrics.tsv. Its first classifier is drawn in red.
    measure : str
        A column that has `_low` and `_high` beside it, such as "auc" or "balanced_accuracy".
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> row = {"classifier": "logistic", "cohort": "new", "auc": 0.8, "auc_low": 0.7, "auc_high": 0.9}
    >>> performance(pd.DataFrame([row])).axes[0].get_xlabel()
    'AUC'
    """
    table = unseen_rows(table_of(metrics, "metrics"))
    check_choice(measure, _measures(table), "measure")
    ax = ax or new_axes(5.5, 1 + 0.2 * (len(table) + table["cohort"].nunique()))
    draw_intervals(ax, table, measure, table["classifier"].iloc[0])
    return finished(ax)


@names_as_text
def forest(
    metrics: Any, measure: str = "auc", classifier: str | None = None, *, ax: Axes | None = None
) -> Figure:
    """Each training cohort's result when it was left out, with the pooled estimate and its heterogeneity.

    Parameters
    ----------
    metrics : DataFrame or Results
        The table metrics.tsv of a study with several training cohorts.
    measure : str
        As for `performance`.
    classifier : str, optional
        By default the first.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> rows = pd.DataFrame({"classifier": "logistic", "cohort": ["left_out_a", "left_out_b"], "n": 50})
    >>> forest(rows.assign(auc=0.8, auc_low=0.7, auc_high=0.87)).axes[0].get_xlabel()
    'AUC (I² = 0%)'
    """
    table = rows_with(table_of(metrics, "metrics"), "classifier", classifier)
    check_choice(measure, _measures(table), "measure")
    if len(rows := left_out_rows(table, table["classifier"].iloc[0], measure)) < 2:
        raise InputError("A forest plot needs a study with two or more training cohorts.")
    pooled, ax = pool(rows, measure), ax or new_axes(6.5, 1.2 + 0.3 * len(rows))
    draw_forest(ax, forest_table(rows, measure, pooled), measure, pooled.heterogeneity)
    return finished(ax)


@names_as_text
def confusion(confusion: Any, classifier: str | None = None, *, ax: Axes | None = None) -> Figure:
    """A classifier's confusion matrix on each cohort that it did not learn from.

    Parameters
    ----------
    confusion : DataFrame or Results
        The table confusion.tsv.
    classifier : str, optional
        By default the first.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> counts = pd.DataFrame({"truth": list("aabb"), "predicted": list("abab"), "n": [9, 1, 2, 8]})
    >>> figure = confusion(counts.assign(classifier="logistic", cohort="new"))
    >>> [text.get_text() for text in figure.axes[0].texts[:4]]
    ['9', '1', '2', '8']
    """
    table = rows_with(unseen_rows(table_of(confusion, "confusion")), "classifier", classifier)
    return heatmaps.confusion_matrices(table, ax or new_axes(7, 3.5)).figure


def _measures(metrics: pd.DataFrame) -> list[str]:
    return [name.removesuffix("_low") for name in metrics if name.endswith("_low")]
