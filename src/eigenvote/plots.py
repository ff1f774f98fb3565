"""The report's main figures, for a notebook or a paper.

Each function takes one of the tables that `eigenvote.read_results` gives, or all of them as one object.
It draws on `ax` if one is given, and returns the matplotlib figure.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib import pyplot, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigenvote.errors import InputError, suggestion
from eigenvote.evaluation.curves import class_names, curve_table
from eigenvote.evaluation.pooling import forest_table, left_out_rows, pool
from eigenvote.evaluation.survival_tables import survival_curves
from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN
from eigenvote.evaluation.traits import welch_pvalues
from eigenvote.modules.eigengenes import module_name
from eigenvote.modules.enrichment import adjust_pvalues
from eigenvote.report.figures import graphs, heatmaps
from eigenvote.report.figures.estimates import draw_predicted, draw_survival
from eigenvote.report.figures.forests import draw_forest
from eigenvote.report.figures.modules import draw_preservation, draw_shares
from eigenvote.report.figures.performance import MOST_COLOURS, draw_curve, draw_intervals
from eigenvote.report.figures.samples import draw_samples
from eigenvote.report.figures.sheet import Legend

__all__ = [
    "calibration",
    "confusion",
    "eigengenes",
    "forest",
    "network",
    "performance",
    "precision_recall",
    "predicted",
    "preservation",
    "roc",
    "samples",
    "shares",
    "survival",
    "traits",
]

# The user's own style holds, but a name with dollar signs is no formula.
_names_as_text = rc_context({"text.parse_math": False})


@_names_as_text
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


@_names_as_text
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


@_names_as_text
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


@_names_as_text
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
    table = _unseen(_table(metrics, "metrics"))
    _check(measure, _measures(table), "measure")
    ax = ax or _new_axes(5.5, 1 + 0.2 * (len(table) + table["cohort"].nunique()))
    draw_intervals(ax, table, measure, table["classifier"].iloc[0])
    return _finished(ax)


@_names_as_text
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
    table = _rows(_table(metrics, "metrics"), "classifier", classifier)
    _check(measure, _measures(table), "measure")
    if len(rows := left_out_rows(table, table["classifier"].iloc[0], measure)) < 2:
        raise InputError("A forest plot needs a study with two or more training cohorts.")
    pooled, ax = pool(rows, measure), ax or _new_axes(6.5, 1.2 + 0.3 * len(rows))
    draw_forest(ax, forest_table(rows, measure, pooled), measure, pooled.heterogeneity)
    return _finished(ax)


@_names_as_text
def shares(network_modules: Any, count: int = 20, *, ax: Axes | None = None) -> Figure:
    """Each module's share of the contributions that add up to the network's score.

    Parameters
    ----------
    network_modules : DataFrame or Results
        The table network_modules.tsv, which the robust protocol writes.
    count : int
        How many modules to draw, the largest share first.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> figure = shares(pd.DataFrame({"module": ["ME2", "ME1"], "share": [0.3, 0.7]}))
    >>> [text.get_text() for text in figure.axes[0].texts]
    ['ME1', 'ME2']
    """
    table = _table(network_modules, "network_modules").nlargest(count, "share")
    ax = ax or _new_axes(4.5, 1 + 0.2 * len(table))
    draw_shares(ax, table)
    return _finished(ax)


@_names_as_text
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
    table = _rows(_unseen(_table(confusion, "confusion")), "classifier", classifier)
    return heatmaps.confusion_matrices(table, ax or _new_axes(7, 3.5)).figure


@_names_as_text
def samples(sample_quality: Any, groups: pd.Series | None = None, *, ax: Axes | None = None) -> Figure:
    """Samples on the first two principal components of the eigengenes, with a ring around each outlier.

    Parameters
    ----------
    sample_quality : DataFrame or Results
        The table sample_quality.tsv.
    groups : Series, optional
        What to colour by, indexed by sample: a class or a batch, say. By default the cohort.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> points = pd.DataFrame({"sample": ["S1", "S2"], "pc1": [0, 1], "pc2": [1, 0], "outlier": False})
    >>> figure = samples(points, pd.Series({"S1": "Boston", "S2": "Lund"}))
    >>> [text.get_text() for text in figure.axes[0].get_legend().texts]
    ['Boston', 'Lund']
    """
    table, ax = _table(sample_quality, "sample_quality").reset_index(drop=True), ax or _new_axes(5, 4.5)
    grouping = table["cohort"] if groups is None else table["sample"].map(groups.groupby(level=0).first())
    return _finished(ax, draw_samples(ax, table, grouping))


@_names_as_text
def eigengenes(
    eigengenes: Any, classes: pd.Series | None = None, *, cohort: str | None = None, ax: Axes | None = None
) -> Figure:
    """A heatmap of one cohort's eigengenes by class, under each one's adjusted p-value in Welch's test.

    Parameters
    ----------
    eigengenes : DataFrame or Results
        The table eigengenes.tsv.
    classes : Series, optional
        Each sample's class, indexed by sample. With `Results`, the default is the truth in predictions.tsv.
    cohort : str, optional
        By default the training cohort.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> values = pd.DataFrame({"sample": list("pqrs"), "ME1": [-1, -2, 1, 2], "ME2": [1, 0, -1, 0.5]})
    >>> figure = eigengenes(values.assign(cohort="train"), pd.Series(list("aabb"), list("pqrs")))
    >>> figure.axes[0].images[0].get_array().shape[:2]
    (4, 2)
    """
    table = _rows(_table(eigengenes, "eigengenes"), "cohort", cohort)
    values = table.drop(columns="cohort").set_index("sample")
    if classes is None:
        classes = pd.Series("all", values.index)
        if not isinstance(eigengenes, pd.DataFrame) and "truth" in (calls := eigengenes.predictions):
            classes = calls[calls["cohort"] == table["cohort"].iloc[0]].set_index("sample")["truth"]
    labels = classes.groupby(level=0).first().reindex(values.index).astype("str").fillna("unlabelled")
    codes, names = pd.factorize(labels, sort=True)
    pvalues = np.full(values.shape[1], np.nan)
    if len(names) > 1:
        pvalues = adjust_pvalues(welch_pvalues(values, codes).to_numpy())
    return heatmaps.eigengene_heatmap(values, codes, list(names), pvalues, ax or _new_axes(8, 5.5)).figure


@_names_as_text
def traits(traits: Any, *, ax: Axes | None = None) -> Figure:
    """A heatmap of each eigengene's association with each field of the sample sheets.

    Parameters
    ----------
    traits : DataFrame or Results
        The table traits.tsv. The 30 strongest fields are drawn; a dot marks an adjusted p under 0.05.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> row = {"eigengene": "ME1", "cohort": "train", "trait": "age", "contrast": "", "association": 0.4}
    >>> traits(pd.DataFrame([row | {"pvalue": 0.01, "adjusted_pvalue": 0.02}])).axes[0].texts[0].get_text()
    'train: age'
    """
    return heatmaps.trait_heatmap(_table(traits, "traits"), ax or _new_axes(8, 6)).figure


@_names_as_text
def preservation(preservation: Any, *, ax: Axes | None = None) -> Figure:
    """Each module's Zsummary in each test cohort. Over 10 is strong evidence that it holds; under 2, none.

    Parameters
    ----------
    preservation : DataFrame or Results
        The table preservation.tsv.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> scores = pd.DataFrame({"module": [1, 2], "cohort": "new", "z_summary": [14.0, 1.5]})
    >>> preservation(scores).axes[0].lines[0].get_ydata().tolist()
    [14.0, 1.5]
    """
    table, ax = _table(preservation, "preservation"), ax or _new_axes(6, 3.5)
    return _finished(ax, draw_preservation(ax, table.assign(module=table["module"].map(module_name))))


@_names_as_text
def network(arcs: pd.DataFrame, *, ax: Axes | None = None) -> Figure:
    """A network of modules or genes, with the class node `Effect` and its neighbours marked.

    Parameters
    ----------
    arcs : DataFrame
        Source, target and, if there is one, a `strength` from 0 to 1, as in figures/network.tsv.
    ax : Axes, optional
        Where to draw. By default a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> figure = network(pd.DataFrame({"source": ["ME1", "ME2"], "target": ["Effect", "ME1"]}))
    >>> sorted(text.get_text() for text in figure.axes[0].texts)
    ['Effect', 'ME1', 'ME2']
    """
    return graphs.class_network(_table(arcs, "network"), ax=ax or _new_axes(7, 5)).figure


@_names_as_text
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
    rows = _rows(_judged(predictions, cohort, ["time", "event", "risk_group"]), "classifier", classifier)
    ax = ax or _new_axes(5, 4.5)
    draw_survival(ax, survival_curves(rows))
    ax.legend(title=rows["cohort"].iloc[0], frameon=False)
    return _finished(ax)


@_names_as_text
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
    rows = _rows(_judged(predictions, cohort, ["truth", "predicted_low"]), "classifier", classifier)
    ax = ax or _new_axes(4.5, 4.5)
    draw_predicted(ax, rows)
    ax.set_title(rows["cohort"].iloc[0])
    return _finished(ax)


def _judged(source: Any, cohort: str | None, columns: list[str]) -> pd.DataFrame:
    """One cohort's rows of predictions.tsv that have a value in these columns."""
    table = _table(source, "predictions")
    if absent := [name for name in columns if name not in table]:
        raise InputError(f"This figure is for another outcome: the predictions have no `{absent[0]}`.")
    known = _table(
        table[(table[columns].notna() & table[columns].ne("")).all(axis=1)], "labelled predictions"
    )
    return _rows(known if cohort else _unseen(known), "cohort", cohort)


def _curve(kind: str, source: Any, cohort: str | None, classifiers: Sequence[str], ax: Axes | None) -> Figure:
    if not class_names(_table(source, "predictions")):
        raise InputError("These curves are for classes. For another outcome, see `survival` and `predicted`.")
    table = _judged(source, cohort, ["truth"]).astype({"truth": "str"})
    if classifiers:
        table = pd.concat(_rows(table, "classifier", name) for name in np.atleast_1d(classifiers))
    if (points := curve_table(table)).empty:
        raise InputError("A curve needs labelled samples of two classes. Choose another cohort.")
    names, ax = list(points.iloc[:, 2].unique()), ax or _new_axes(4.8, 4.8)
    featured = names if classifiers or "class" in points else names[:MOST_COLOURS]
    return _finished(ax, draw_curve(ax, points, kind, featured))


def _table(source: Any, name: str) -> pd.DataFrame:
    table = source if isinstance(source, pd.DataFrame) else getattr(source, name)
    if table.empty:
        raise InputError(f"There is nothing to draw: this run's {name} table has no rows.")
    return table


def _unseen(table: pd.DataFrame) -> pd.DataFrame:
    """The test cohorts and then the cross-validation. The training cohort only if there is nothing else."""
    rows = table[table["cohort"] != TRAIN]
    return rows.iloc[np.argsort(rows["cohort"] == CROSS_VALIDATION, kind="stable")] if len(rows) else table


def _rows(table: pd.DataFrame, column: str, value: str | None) -> pd.DataFrame:
    """Those with this value, or else with the first."""
    value = value or table[column].iloc[0]
    _check(value, list(table[column].unique()), column)
    return table[table[column] == value]


def _measures(metrics: pd.DataFrame) -> list[str]:
    return [name.removesuffix("_low") for name in metrics if name.endswith("_low")]


def _check(value: str, choices: list[str], noun: str) -> None:
    if value not in choices:
        raise InputError(f"There is no {noun} '{value}' to draw. {suggestion(value, choices)}")


def _new_axes(width: float, height: float) -> Axes:
    return pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()


def _finished(ax: Axes, legend: Legend | None = None) -> Figure:
    if legend:
        ax.legend([Line2D([], [], **style) for style in legend.values()], list(legend), fontsize="small")
    return cast(Figure, ax.get_figure(root=True))
