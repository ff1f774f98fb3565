"""Figures of the modules and their eigengenes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eigenvote.evaluation.traits import welch_pvalues
from eigenvote.modules.eigengenes import module_name
from eigenvote.modules.enrichment import adjust_pvalues
from eigenvote.plots.arguments import finished, names_as_text, new_axes, rows_with, table_of
from eigenvote.report.figures import graphs, heatmaps
from eigenvote.report.figures.modules import draw_preservation, draw_shares
from eigenvote.report.figures.samples import draw_samples


@names_as_text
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
    table = table_of(network_modules, "network_modules").nlargest(count, "share")
    ax = ax or new_axes(4.5, 1 + 0.2 * len(table))
    draw_shares(ax, table)
    return finished(ax)


@names_as_text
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
    return graphs.class_network(table_of(arcs, "network"), ax=ax or new_axes(7, 5)).figure


@names_as_text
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
    table, ax = table_of(sample_quality, "sample_quality").reset_index(drop=True), ax or new_axes(5, 4.5)
    grouping = table["cohort"] if groups is None else table["sample"].map(groups.groupby(level=0).first())
    return finished(ax, draw_samples(ax, table, grouping))


@names_as_text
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
    table = rows_with(table_of(eigengenes, "eigengenes"), "cohort", cohort)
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
    return heatmaps.eigengene_heatmap(values, codes, list(names), pvalues, ax or new_axes(8, 5.5)).figure


@names_as_text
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
    return heatmaps.trait_heatmap(table_of(traits, "traits"), ax or new_axes(8, 6)).figure


@names_as_text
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
    table, ax = table_of(preservation, "preservation"), ax or new_axes(6, 3.5)
    return finished(ax, draw_preservation(ax, table.assign(module=table["module"].map(module_name))))
