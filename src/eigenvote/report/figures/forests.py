"""Cohorts side by side, each with its interval."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from eigenvote.report.cells import heading
from eigenvote.report.figures.palette import BLUE, RED, short
from eigenvote.report.figures.performance import name_rows
from eigenvote.report.figures.sheet import GUIDE, LINE, WIDTH, Sheet, widest

ROW = LINE + 5


def draw_forest(ax: Axes, table: pd.DataFrame, measure: str, heterogeneity: float) -> None:
    """From `forest_table`, whose last row is the pooled estimate."""
    middle, low, high = (table[measure + end].to_numpy() for end in ("", "_low", "_high"))
    y = np.arange(len(table)) + np.r_[np.zeros(len(table) - 1), 0.4]
    ax.hlines(y[:-1], low[:-1], high[:-1], colors=BLUE, linewidth=1.2)
    ax.scatter(middle[:-1], y[:-1], 12 + 110 * table["weight"].to_numpy()[:-1], BLUE, marker="s", zorder=3)
    ax.fill([low[-1], middle[-1], high[-1], middle[-1]], y[-1] + np.array([0, 0.35, 0, -0.35]), color=RED)
    if "baseline" in table:
        ax.plot(table["baseline"].to_numpy(), y, "x", color="#55606c", markersize=5, zorder=4)
    ax.axvline(middle[-1], **GUIDE)
    ax.set(ylim=(y[-1] + 0.7, -0.7), yticks=[], xlabel=f"{heading(measure)} (I² = {heterogeneity:.0%})")
    name_rows(ax, y, table["cohort"])
    for row, *numbers in zip(y, middle, low, high, strict=True):
        text = "{:.3f} ({:.3f} to {:.3f})".format(*numbers)
        ax.text(1.03, row, text, transform=ax.get_yaxis_transform(), va="center")


def forest(table: pd.DataFrame, measure: str, heterogeneity: float) -> Sheet:
    left, height = widest(list(map(short, table["cohort"]))) + 20, ROW * (len(table) + 1)
    sheet = Sheet(left + 480, height + 46)
    draw_forest(sheet.panel(left, 6, 330, height), table, measure, heterogeneity)
    return sheet


def module_effects(effects: pd.DataFrame, modules: Sequence[str]) -> Sheet:
    """From module_effects.tsv: a panel for each module, all on one scale."""
    rows, cohorts = effects[effects["module"].isin(modules)], pd.Index(effects["cohort"].unique())
    left, height = widest(list(map(short, cohorts))) + 16, ROW * len(cohorts)
    across = min((WIDTH - left) / len(modules), 200)
    sheet = Sheet(left + across * len(modules), height + 62)
    reach = np.array([min(rows["low"].min(), 0) - 0.2, max(rows["high"].max(), 0) + 0.2])
    for number, module in enumerate(modules):
        own, ax = rows[rows["module"] == module], sheet.panel(left + across * number, 22, across - 16, height)
        y = cohorts.get_indexer(own["cohort"])
        ax.hlines(y, own["low"].to_numpy(), own["high"].to_numpy(), colors=BLUE, linewidth=1.2)
        ax.plot(own["effect"].to_numpy(), y, "o", color=BLUE)
        ax.axvline(0, **GUIDE)
        ax.set(xlim=reach, ylim=(len(cohorts) - 0.5, -0.5), yticks=[], xlabel="Effect (SD)")
        ax.locator_params(axis="x", nbins=3)
        sheet.text(left + across * number + (across - 16) / 2, 10, short(module), ha="center", weight="bold")
        if not number:
            name_rows(ax, range(len(cohorts)), cohorts)
    return sheet
