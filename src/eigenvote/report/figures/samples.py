"""Samples in eigengene space."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from eigenvote.report.figures.palette import INK, short
from eigenvote.report.figures.sheet import LINE, Legend, Sheet, legend_width, mark_style

SIDE = 205
MOST_GROUPS = 14
OUTLIER: dict[str, Any] = {
    "marker": "o",
    "linestyle": "",
    "color": INK,
    "markerfacecolor": "none",
    "markersize": 9,
}


def sample_space(quality: pd.DataFrame, groupings: dict[str, pd.Series]) -> Sheet:
    """A panel of the same points for each way of grouping them. A sample without a group is left out."""
    groups = {title: _largest(grouping) for title, grouping in groupings.items()}
    room = max(legend_width([*map(short, each.dropna().unique()), "outlier"]) for each in groups.values())
    across, down = SIDE + 65 + room, max(SIDE, LINE * (MOST_GROUPS + 1)) + 62
    sheet = Sheet(across * min(len(groups), 2), down * -(-len(groups) // 2))
    for number, (title, grouping) in enumerate(groups.items()):
        left, top = 52 + across * (number % 2), 22 + down * (number // 2)
        sheet.text(left, top - 12, f"By {short(title)}", weight="bold")
        sheet.legend(
            left + SIDE + 8, top, draw_samples(sheet.panel(left, top, SIDE, SIDE), quality, grouping)
        )
    return sheet


def draw_samples(ax: Axes, quality: pd.DataFrame, grouping: pd.Series) -> Legend:
    """`grouping` has the index of `quality`, in the order in which the groups take their colours."""
    legend, grouping = {}, _largest(grouping).dropna()
    points = quality.loc[grouping.index]
    for code, (name, rows) in enumerate(points.groupby(grouping, sort=False)):
        legend[short(name)] = mark_style(code)
        ax.plot(*rows[["pc1", "pc2"]].to_numpy().T, **mark_style(code), markersize=4, alpha=0.7)
    if points["outlier"].any():
        legend["outlier"] = OUTLIER
        ax.plot(*points.loc[points["outlier"], ["pc1", "pc2"]].to_numpy().T, **OUTLIER)
    ax.set(xlabel="PC1 of the eigengenes", ylabel="PC2")
    return legend


def _largest(grouping: pd.Series) -> pd.Series:
    sizes = grouping.value_counts()
    rare = sizes.index[MOST_GROUPS - 1 :] if len(sizes) > MOST_GROUPS else np.array([])
    return grouping.mask(grouping.isin(rare), f"{len(rare)} others")
