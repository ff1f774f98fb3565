"""Survival curves, hazard ratios, and predicted against true numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from eigenvote.report.figures.palette import BLUE, RED, short
from eigenvote.report.figures.performance import name_rows
from eigenvote.report.figures.sheet import GUIDE, LINE, WIDTH, Sheet, widest

GROUP_STYLES: dict[str, dict[str, Any]] = {"low": {"color": BLUE}, "high": {"color": RED, "linestyle": "--"}}
ACROSS = 3  # panels
MOST_TICKS = 150  # of censoring, on one curve


def draw_survival(ax: Axes, curves: pd.DataFrame) -> None:
    """From `survival_curves`: one cohort's curve for each risk group, with the numbers at risk below."""
    end = max(curves["time"].max(), 1e-9)
    ticks = np.array(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(0, end))
    ticks = ticks[ticks <= end]
    for row, (group, style) in enumerate(GROUP_STYLES.items()):
        own = curves[curves["risk_group"] == group]
        times, shares, at_risk = own[["time", "survival", "at_risk"]].to_numpy(float).T
        ax.plot(times, shares, drawstyle="steps-post", label=f"{group} risk", **style)
        left = np.flatnonzero(own["censored"])
        left = left[:: 1 + len(left) // MOST_TICKS]
        ax.plot(times[left], shares[left], "|", color=style["color"], markersize=4, markeredgewidth=0.6)
        counts = np.append(at_risk, 0)[np.searchsorted(times, ticks)]
        below: dict[str, Any] = {"textcoords": "offset points", "va": "top", "color": style["color"]}
        drop = -38 - LINE * row
        ax.annotate(group, (0, 0), (-16, drop), "axes fraction", ha="right", **below)
        for tick, count in zip(ticks, counts, strict=True):
            ax.annotate(f"{count:.0f}", (tick, 0), (0, drop), ("data", "axes fraction"), ha="center", **below)
    ax.set(xlim=(-0.02 * end, 1.02 * end), ylim=(0, 1.03), xticks=ticks, ylabel="Free of the event")
    ax.set_xlabel("Time, and number at risk")


def survival_curves(curves: pd.DataFrame, notes: Mapping[str, str]) -> Sheet:
    """A panel for each cohort, with its note."""
    sheet, panels = _panels(notes, below=72)
    for cohort, ax in panels.items():
        draw_survival(ax, curves[curves["cohort"] == cohort])
        ax.legend(loc="best", frameon=False)
    return sheet


def draw_predicted(ax: Axes, rows: pd.DataFrame) -> None:
    """From predictions.tsv: one classifier's numbers for one cohort, against the true ones."""
    truth, predicted = rows[["truth", "predicted"]].to_numpy(float).T
    ends = [min(truth.min(), predicted.min()), max(truth.max(), predicted.max())]
    ax.plot(ends, ends, **GUIDE)
    ax.plot(predicted, truth, "o", color=BLUE, markersize=3.5, markeredgewidth=0, alpha=0.6)
    ax.set(xlabel="Predicted", ylabel="True")


def predicted_against_true(rows: pd.DataFrame, notes: Mapping[str, str]) -> Sheet:
    sheet, panels = _panels(notes, below=40, height=200)
    for cohort, ax in panels.items():
        draw_predicted(ax, rows[rows["cohort"] == cohort])
    return sheet


def _panels(notes: Mapping[str, str], *, below: int, height: int = 160) -> tuple[Sheet, dict[str, Axes]]:
    across, step = WIDTH / ACROSS, 36 + height + below
    sheet = Sheet(across * min(len(notes), ACROSS) + 10, step * -(-len(notes) // ACROSS))
    panels = {}
    for number, (cohort, note) in enumerate(notes.items()):
        left, top = 55 + across * (number % ACROSS), step * (number // ACROSS)
        sheet.text(left, top + 10, short(cohort), weight="bold")
        sheet.text(left, top + 10 + LINE, note)
        panels[cohort] = sheet.panel(left, top + 34, across - 60, height)
    return sheet, panels


def draw_hazard_ratios(ax: Axes, rows: pd.DataFrame, modules: pd.Index) -> None:
    """One cohort's hazard ratios with their intervals, on a log scale. Red ones exclude 1."""
    middle, low, high = np.log2(rows[["hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"]].to_numpy()).T
    y, clear = modules.get_indexer(rows["module"]), (low > 0) | (high < 0)
    reach = int(np.clip(np.ceil(np.nanmax(np.abs([*low, *high, 1]))), 1, 3))
    ax.hlines(y, low.clip(-9), high.clip(max=9), colors=np.where(clear, RED, BLUE).tolist(), linewidth=1.2)
    ax.plot(middle[clear], y[clear], "D", color=RED)
    ax.plot(middle[~clear], y[~clear], "o", color=BLUE)
    ax.axvline(0, **GUIDE)
    ticks = np.linspace(-reach, reach, 5 if reach == 2 else 3)
    ax.set_xticks(ticks, [f"{2**tick:g}" for tick in ticks])
    ax.set(
        xlim=(-reach - 0.1, reach + 0.1), ylim=(len(modules) - 0.5, -0.5), yticks=[], xlabel="Hazard ratio"
    )


def hazard_ratios(table: pd.DataFrame, modules: pd.Index) -> Sheet:
    cohorts = table[table["module"].isin(modules)].groupby("cohort", sort=False)
    left, height = widest(list(map(short, modules))) + 16, LINE * len(modules)
    across = min((WIDTH - left) / len(cohorts), 240)
    sheet = Sheet(left + across * len(cohorts), height + 62)
    for number, (cohort, rows) in enumerate(cohorts):
        ax = sheet.panel(left + across * number, 22, across - 28, height)
        draw_hazard_ratios(ax, rows, modules)
        title = short(cohort, int(across / 7))
        sheet.text(left + across * number + (across - 28) / 2, 10, title, ha="center", weight="bold")
        if not number:
            name_rows(ax, range(len(modules)), modules)
    return sheet
