"""How the modules were found, and how well they hold."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from eigenvote.modules.eigengenes import module_name
from eigenvote.modules.power import MIN_SCALE_FREE_FIT
from eigenvote.report.figures.palette import BLUE, COLOURS, GREY, INK, RED, short
from eigenvote.report.figures.performance import name_rows
from eigenvote.report.figures.sheet import (
    GUIDE,
    LINE,
    WIDTH,
    Legend,
    Sheet,
    legend_width,
    line_style,
    mark_style,
    text_width,
    widest,
)
from eigenvote.report.statements import NO_EVIDENCE, STRONG_EVIDENCE


def power_curve(fits: pd.DataFrame, power: float) -> Sheet:
    sheet = Sheet(WIDTH, 205)
    fit = sheet.panel(55, 12, 315, 150, x="Soft power", y="Scale-free fit (R²)")
    links = sheet.panel(455, 12, 315, 150, x="Soft power", y="Mean connectivity (log10)")
    fit.plot(fits["power"].to_numpy(), fits["r_squared"].to_numpy(), "o-", color=BLUE)
    fit.axhline(MIN_SCALE_FREE_FIT, color=GREY, linestyle="--")
    fit.set_ylim(-0.03, 1.03)
    links.plot(
        fits["power"].to_numpy(), np.log10(fits["mean_connectivity"].to_numpy() + 1e-12), "o-", color=BLUE
    )
    for axes in (fit, links):
        axes.axvline(power, color=RED, linewidth=1)
        axes.set_xticks([1, 5, 10, 15, 20])
    return sheet


def tree_lines(
    linkage: np.ndarray, *, hang: float | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each leaf's place, and the x and height of one broken line through the tree.

    A leaf ends `hang` under its join, or else at 0.
    """
    count = len(linkage) + 1
    children = linkage[:, :2].astype(int)
    sizes = [1] * count + linkage[:, 3].astype(int).tolist()
    places = [0.0] * len(sizes)
    joins = list(enumerate(children.tolist(), start=count))
    for node, (left, right) in reversed(joins):
        places[left], places[right] = places[node], places[node] + sizes[left]
    for node, (left, right) in joins:
        places[node] = (places[left] + places[right]) / 2
    tops, gaps = linkage[:, 2:3], np.full((len(linkage), 1), np.nan)
    feet = np.where(children < count, 0 if hang is None else tops - hang, tops[(children - count).clip(0), 0])
    x = np.hstack([np.array(places)[children].repeat(2, axis=1), gaps])
    heights = np.hstack([feet[:, :1], tops, tops, feet[:, 1:], gaps])
    return np.array(places[:count], int), x.ravel(), heights.ravel()


def dendrogram(places: np.ndarray, x: np.ndarray, heights: np.ndarray, labels: np.ndarray) -> Sheet:
    """`labels` are the leaves' modules. A module's name stands under its middle gene, where there is room."""
    left, width, rows = 55, WIDTH - 80, 3
    sheet = Sheet(WIDTH, 222 + rows * LINE)
    axes = sheet.panel(left, 10, width, 180, y="1 - topological overlap")
    axes.plot(x, heights, color=INK, linewidth=0.25 if len(places) > 1500 else 0.5)
    axes.set(xlim=(-0.5, len(places) - 0.5), xticks=[])
    axes.spines["bottom"].set_visible(False)
    shades = (to_rgba_array([*COLOURS, "#eceef0"]) * 255).astype(np.uint8)
    ordered = labels[places.argsort()]
    sheet.image((left, 195, width, 18), shades[np.where(ordered > 0, (ordered - 1) % len(COLOURS), -1)][None])
    sheet.text(left - 5, 204, "Module", ha="right")

    taken: list[list[tuple[float, float]]] = [[] for _ in range(rows)]
    for module in np.unique(labels[labels > 0]):
        inside = np.flatnonzero(ordered == module)
        middle = left + width * (inside[len(inside) // 2] + 0.5) / len(places)
        reach = text_width(module_name(module)) / 2 + 4
        for row, others in enumerate(taken):
            if all(abs(middle - place) > reach + other for place, other in others):
                others.append((middle, reach))
                sheet.line([middle] * 2, [213, 217], color=INK, linewidth=0.6)
                sheet.text(middle, 224 + row * LINE, module_name(module), ha="center")
                break
    return sheet


def draw_preservation(ax: Axes, preservation: pd.DataFrame) -> Legend:
    """From preservation.tsv, with the modules' names in place of their numbers."""
    table = preservation.pivot(index="module", columns="cohort", values="z_summary")
    scores = table.reindex(preservation["module"].unique(), columns=preservation["cohort"].unique())
    legend = {short(name): mark_style(number) for number, name in enumerate(scores)}
    for number, values in enumerate(scores.to_numpy(float).T):
        ax.plot(values, **mark_style(number), markersize=6)
    for level, dashes in ((NO_EVIDENCE, ":"), (STRONG_EVIDENCE, "--")):
        ax.axhline(level, color=INK, linestyle=dashes, linewidth=0.7)
    ax.set(xticks=[], xlim=(-0.5, len(scores) - 0.5), ylabel="Zsummary")
    # Texts cost a fraction of what ticks do.
    for place, name in enumerate(scores.index):
        ax.text(
            place, -0.03, short(name), transform=ax.get_xaxis_transform(), rotation=90, ha="center", va="top"
        )
    return legend


def preservation(table: pd.DataFrame) -> Sheet:
    names, cohorts = (list(map(short, table[name].unique())) for name in ("module", "cohort"))
    room = legend_width(cohorts)
    width = max(min(WIDTH - 70 - room, 40 * len(names)), 200, 11 * len(names))
    sheet = Sheet(width + 70 + room, max(175 + widest(names), 20 + LINE * len(cohorts)))
    sheet.legend(width + 65, 10, draw_preservation(sheet.panel(55, 10, width, 150), table))
    return sheet


def draw_shares(ax: Axes, modules: pd.DataFrame) -> None:
    """From network_modules.tsv."""
    y = np.arange(len(modules))
    ax.hlines(y, 0, 100 * modules["share"].to_numpy(), colors=BLUE, linewidth=8)
    ax.set(xlim=0, ylim=(len(y) - 0.4, -0.6), yticks=[], xlabel="Share of the contributions (%)")
    name_rows(ax, y, modules["module"])


def shares_and_coherence(modules: pd.DataFrame) -> Sheet:
    left, height = widest(list(map(short, modules["module"]))) + 16, max(LINE * len(modules), 40)
    coherence = modules["coherence"].to_numpy(float)
    measured = not np.isnan(coherence).all()
    sheet = Sheet(left + 280 + 290 * measured, height + 44)
    draw_shares(sheet.panel(left, 6, 260, height), modules)
    if measured:
        ax = sheet.panel(left + 295, 6, 260, height, x="Coherence of its genes")
        ax.plot(coherence, np.arange(len(modules)), "o", color=BLUE)
        ax.axvline(modules["background"].mean(), **GUIDE)
        ax.set(xlim=(0, 1), ylim=(len(modules) - 0.4, -0.6), yticks=[])
    return sheet


def stability(overlaps: pd.DataFrame) -> Sheet:
    """From shares of the genes x modules."""
    sheet = Sheet(560, 205)
    axes = sheet.panel(55, 12, 380, 150, x="Genes used (%)", y="Genes that stay together (%)")
    shares, values = 100 * overlaps.index.to_numpy(), 100 * overlaps.to_numpy()
    entries: dict[str, Any] = {
        "a module": {"color": GREY, "linewidth": 0.8},
        "median": line_style(0) | {"marker": "o"},
    }
    axes.plot(shares, values, **entries["a module"])
    axes.plot(shares, 100 * overlaps.median(axis=1).to_numpy(), **entries["median"])
    axes.set(xlim=(100, shares.min() - 1), ylim=(-3, 103))
    sheet.legend(450, 12, entries)
    return sheet
