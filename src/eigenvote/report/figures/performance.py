"""How well the classifiers do."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from eigenvote.report.cells import heading
from eigenvote.report.figures.palette import BLUE, GREY, INK, RED, short
from eigenvote.report.figures.sheet import GUIDE, LINE, WIDTH, Legend, Sheet, legend_width, line_style, widest

MOST_COLOURS = 6  # classifiers in one panel
OTHERS: dict[str, Any] = {"color": GREY, "linewidth": 0.6, "zorder": 1}
CURVES = {
    "roc": ("ROC", "False positive rate", "True positive rate"),
    "precision_recall": ("Precision-recall", "Recall", "Precision"),
    "calibration": ("Calibration", "Predicted probability", "Observed share"),
}


def draw_intervals(ax: Axes, metrics: pd.DataFrame, measure: str, main: str, *, named: bool = True) -> None:
    """From metrics.tsv: a measure with its interval, in a row for each classifier under each cohort."""
    metrics = pd.concat(part for _, part in metrics.groupby("cohort", sort=False))
    y = np.arange(len(metrics)) + pd.factorize(metrics["cohort"])[0] + 1
    leading = (metrics["classifier"] == main).to_numpy()
    middle, low, high = (metrics[measure + end].to_numpy() for end in ("", "_low", "_high"))
    ax.hlines(y, low, high, colors=[RED if each else BLUE for each in leading], linewidth=1.2)
    ax.plot(middle[leading], y[leading], "D", color=RED, markersize=5)
    ax.plot(middle[~leading], y[~leading], "o", color=BLUE, markersize=4)
    if measure == "accuracy":
        ax.vlines(metrics["majority_rate"].to_numpy(), y - 0.5, y + 0.5, colors=INK, linewidth=0.8)
    ax.set(ylim=(y[-1] + 0.5, -0.5), yticks=[], xlabel=heading(measure))
    ax.grid(axis="x", color="#e6e8eb")
    if not (high > 1).any():
        ax.set_xlim(right=min(ax.get_xlim()[1], 1.003))
    if named:
        first = ~metrics["cohort"].duplicated().to_numpy()
        name_rows(ax, y, metrics["classifier"])
        name_rows(ax, y[first] - 1, metrics["cohort"][first], weight="bold")


def name_rows(ax: Axes, rows: Iterable[float], names: Iterable[str], **style: Any) -> None:
    """In place of ticks, which cost several times as much."""
    for row, name in zip(rows, names, strict=True):
        ax.text(-0.02, row, short(name), transform=ax.get_yaxis_transform(), ha="right", va="center", **style)


def intervals(metrics: pd.DataFrame, main: str, measures: Sequence[str] = ("accuracy", "auc")) -> Sheet:
    labels = [*map(short, metrics["cohort"].unique()), *metrics["classifier"]]
    left, height = 1.15 * widest(labels) + 18, LINE * len(labels)
    width = (WIDTH - left - 50) / 2
    sheet = Sheet(WIDTH, height + 48)
    for number, measure in enumerate(measures):
        ax = sheet.panel(left + number * (width + 35), 8, width, height)
        draw_intervals(ax, metrics, measure, main, named=number == 0)
    return sheet


def draw_curve(ax: Axes, points: pd.DataFrame, kind: str, featured: Sequence[str]) -> Legend:
    """From `curve_table`: one kind of curve, a line for each name. Those not featured are grey."""
    title, x, y = CURVES[kind]
    styles = {name: line_style(number) for number, name in enumerate(featured)}
    lines = points.groupby(["curve", points.columns[2]], sort=False).indices
    values = points[["x", "y"]].to_numpy()
    if kind != "precision_recall":
        ax.plot([0, 1], [0, 1], **GUIDE)
    legend = {}
    for name in (name for curve, name in lines if curve == kind):
        style = styles[name] | {"zorder": 4 if name == featured[0] else 3} if name in styles else OTHERS
        area = f", AUC {np.trapezoid(*values[lines['roc', name]].T[::-1]):.3f}" * (kind == "roc")
        label = short(name) + area if name in styles else "others"
        if kind == "calibration" and name in styles:
            ax.plot(*values[lines[kind, name]].T, **style, marker="o", markersize=3, label=label)
        elif kind != "calibration":
            steps = "default" if kind == "roc" else "steps-pre"
            ax.plot(*values[lines[kind, name]].T, **style, drawstyle=steps, label=label)
        else:
            continue
        legend[label] = style
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], xlabel=x, ylabel=y)
    ax.set_title(f"{title}: {short(points['cohort'].iloc[0], 20)}", y=1, fontweight="bold", fontsize="medium")
    return legend


def curves(points: pd.DataFrame, featured: Sequence[str]) -> Sheet:
    side, room = 150, legend_width([f"{short(name)}, AUC 0.000" for name in featured])
    sheet = Sheet(3 * (side + 58) + 8 + room, max(side + 62, 43 + LINE * len(featured)))
    legends = [
        draw_curve(sheet.panel(52 + number * (side + 58), 22, side, side), points, kind, featured)
        for number, kind in enumerate(CURVES)
    ]
    sheet.legend(3 * (side + 58) + 6, 22, legends[0])
    return sheet


def trade_off(points: pd.DataFrame) -> Sheet:
    """From operating_points.tsv: a panel for each kind of rule that the study allows."""
    panels = [("called", "accuracy", "By min_probability", ["most_probable", "min_probability"])]
    if points["sensitivity"].notna().any():
        rules = ["most_probable", "sensitivity", "specificity"]
        panels.insert(0, ("specificity", "sensitivity", "By sensitivity or specificity", rules))
    sheet = Sheet(310 * len(panels), 200)
    for number, (x, y, title, rules) in enumerate(panels):
        own = points[points["rule"].isin(rules)].sort_values([x, y], ascending=[True, False])
        ax = sheet.panel(55 + 310 * number, 22, 235, 135, x=f"{heading(x)} (%)", y=f"{heading(y)} (%)")
        ax.plot(*100 * own[[x, y]].to_numpy().T, "o-", color=BLUE)
        ax.plot(*100 * own[own["chosen"]][[x, y]].to_numpy().T, "o", mec=RED, mfc="none", ms=10, mew=1.5)
        ax.margins(0.08)
        sheet.text(55 + 310 * number, 10, title, weight="bold")
    return sheet


def panel_sizes(sizes: pd.DataFrame, chosen: int, measures: Sequence[str] = ("accuracy", "auc")) -> Sheet:
    """Two measures against the number of genes, a line for each cohort."""
    cohorts = sizes.groupby("cohort", sort=False)
    dotted: dict[str, Any] = {"marker": "o"}
    entries = {short(name): line_style(number) | dotted for number, (name, _) in enumerate(cohorts)}
    sheet = Sheet(650 + legend_width(list(entries)), max(205, 20 + LINE * len(entries)))
    ticks = [size for size in (5, 10, 25, 50, 100, 400, 2000, 10000) if size <= sizes["genes"].max()]
    for number, name in enumerate(measures):
        axes = sheet.panel(55 + 325 * number, 12, 255, 150, x="Genes in the panel", y=heading(name))
        for style, (_, part) in zip(entries.values(), cohorts, strict=True):
            axes.plot(np.log(part["genes"].to_numpy()), part[name].to_numpy(), **style)
        axes.axvline(np.log(chosen), **GUIDE)
        axes.set_xticks(np.log(ticks), list(map(str, ticks)))
    sheet.legend(648, 12, entries)
    return sheet
