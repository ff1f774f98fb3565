"""Figures of predictions.tsv: how each sample came out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eigenvote.errors import InputError
from eigenvote.evaluation.curves import class_names, curve_table
from eigenvote.evaluation.survival_tables import survival_curves
from eigenvote.plots.arguments import (
    finished,
    names_as_text,
    new_axes,
    rows_with,
    table_of,
    unseen_rows,
)
from eigenvote.report.figures.estimates import draw_predicted, draw_survival
from eigenvote.report.figures.performance import MOST_COLOURS, draw_curve


@names_as_text
def roc(
    predictions: Any, cohort: str | None = None, *, classifiers: Sequence[str] = (), ax: Axes | None = None
) -> Figure:
    """ROC curves: one for each classifier or, with more than two classes, for each class against the rest.

    Parameters
    ----------
    predictions : DataFrame or Results
        The table predictions.tsv.
    cohort : str, optional
        By default the first labelled test cohort, or else the cross-validation.
    classifiers : sequence of str, optional
        By default all, the first six in colour. With more than two classes, only the first is drawn.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> calls = pd.DataFrame({"classifier": "logistic", "cohort": "new", "truth": list("aabb")})
    >>> calls = calls.assign(probability_a=[0.9, 0.4, 0.6, 0.2], probability_b=[0.1, 0.6, 0.4, 0.8])
    >>> roc(calls).axes[0].get_legend().texts[0].get_text()
    'logistic, AUC 0.750'
    """
    return _curve("roc", predictions, cohort, classifiers, ax)


@names_as_text
def precision_recall(
    predictions: Any, cohort: str | None = None, *, classifiers: Sequence[str] = (), ax: Axes | None = None
) -> Figure:
    """Precision against recall.

    Parameters
    ----------
    predictions, cohort, classifiers, ax
        As for `roc`.

    Returns
    -------
    Figure

    Examples
    --------
    >>> calls = pd.DataFrame({"classifier": "logistic", "cohort": "new", "truth": list("aabb")})
    >>> calls = calls.assign(probability_a=[0.9, 0.4, 0.6, 0.2], probability_b=[0.1, 0.6, 0.4, 0.8])
    >>> precision_recall(calls).axes[0].get_title()
    'Precision-recall: new'
    """
    return _curve("precision_recall", predictions, cohort, classifiers, ax)


@names_as_text
def calibration(
    predictions: Any, cohort: str | None = None, *, classifiers: Sequence[str] = (), ax: Axes | None = None
) -> Figure:
    """The observed share of a class against its predicted probability, in bins of about equal size.

    Parameters
    ----------
    predictions, cohort, classifiers, ax
        As for `roc`.

    Returns
    -------
    Figure

    Examples
    --------
    >>> calls = pd.DataFrame({"classifier": "logistic", "cohort": "new", "truth": list("aabb")})
    >>> calls = calls.assign(probability_a=[0.9, 0.4, 0.6, 0.2], probability_b=[0.1, 0.6, 0.4, 0.8])
    >>> calibration(calls).axes[0].lines[-1].get_xydata().round(2).tolist()
    [[0.25, 0.5], [0.7, 0.5]]
    """
    return _curve("calibration", predictions, cohort, classifiers, ax)


@names_as_text
def survival(
    predictions: Any, cohort: str | None = None, *, classifier: str | None = None, ax: Axes | None = None
) -> Figure:
    """Kaplan-Meier curves of the risk groups, with the numbers at risk, for ``outcome: survival``.

    Parameters
    ----------
    predictions, cohort, ax
        As for `roc`.
    classifier : str, optional
        By default the first.

    Returns
    -------
    Figure

    Examples
    --------
    >>> rows = pd.DataFrame({"time": [1.0, 2, 3, 4], "event": [1.0, 1, 1, 0]})
    >>> rows["risk_group"] = ["high", "high", "low", "low"]
    >>> survival(rows.assign(classifier="gene_score", cohort="new")).axes[0].lines[0].get_ydata()[-1].item()
    0.5
    """
    rows = rows_with(_judged(predictions, cohort, ["time", "event", "risk_group"]), "classifier", classifier)
    ax = ax or new_axes(5, 4.5)
    draw_survival(ax, survival_curves(rows))
    ax.legend(title=rows["cohort"].iloc[0], frameon=False)
    return finished(ax)


@names_as_text
def predicted(
    predictions: Any, cohort: str | None = None, *, classifier: str | None = None, ax: Axes | None = None
) -> Figure:
    """Predicted numbers against the true ones, for ``outcome: continuous``.

    Parameters
    ----------
    predictions, cohort, classifier, ax
        As for `survival`.

    Returns
    -------
    Figure

    Examples
    --------
    >>> rows = pd.DataFrame({"truth": [1, 4], "predicted": [2, 3], "predicted_low": [0, 1]})
    >>> predicted(rows.assign(classifier="gene_score", cohort="new")).axes[0].get_title()
    'new'
    """
    rows = rows_with(_judged(predictions, cohort, ["truth", "predicted_low"]), "classifier", classifier)
    ax = ax or new_axes(4.5, 4.5)
    draw_predicted(ax, rows)
    ax.set_title(rows["cohort"].iloc[0])
    return finished(ax)


def _curve(kind: str, source: Any, cohort: str | None, classifiers: Sequence[str], ax: Axes | None) -> Figure:
    if not class_names(table_of(source, "predictions")):
        raise InputError("These curves are for classes. For another outcome, see `survival` and `predicted`.")
    table = _judged(source, cohort, ["truth"]).astype({"truth": "str"})
    if classifiers:
        table = pd.concat(rows_with(table, "classifier", name) for name in np.atleast_1d(classifiers))
    if (points := curve_table(table)).empty:
        raise InputError("A curve needs labelled samples of two classes. Choose another cohort.")
    names, ax = list(points.iloc[:, 2].unique()), ax or new_axes(4.8, 4.8)
    featured = names if classifiers or "class" in points else names[:MOST_COLOURS]
    return finished(ax, draw_curve(ax, points, kind, featured))


def _judged(source: Any, cohort: str | None, columns: list[str]) -> pd.DataFrame:
    """One cohort's rows of predictions.tsv that have a value in these columns."""
    table = table_of(source, "predictions")
    if absent := [name for name in columns if name not in table]:
        raise InputError(f"This figure is for another outcome: the predictions have no `{absent[0]}`.")
    known = table_of(
        table[(table[columns].notna() & table[columns].ne("")).all(axis=1)], "labelled predictions"
    )
    return rows_with(known if cohort else unseen_rows(known), "cohort", cohort)
