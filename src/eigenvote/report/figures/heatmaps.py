"""Eigengenes against samples, traits and subtypes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from eigenvote.modules.linkage import average_linkage
from eigenvote.report.figures.modules import tree_lines
from eigenvote.report.figures.palette import GREEN, INK, colour, short
from eigenvote.report.figures.sheet import DIVERGING, LINE, WIDTH, Sheet, legend_width, widest

REACH = 2.5  # standard deviations at the ends of the colour scale
MOST_TRAITS = 30
NARROWEST = 11  # points that a label needs across its line


def shades(values: np.ndarray, reach: float) -> np.ndarray:
    return DIVERGING(0.5 + values / (2 * reach), bytes=True)


def eigengene_heatmap(
    eigengenes: pd.DataFrame,
    classes: np.ndarray,
    class_names: Sequence[str],
    pvalues: np.ndarray,
    ax: Axes | None = None,
) -> Sheet:
    """Samples in rows by class, and clustered modules in columns under a strip of their p-values."""
    values = eigengenes.to_numpy()
    count, labels = values.shape[1], list(map(short, class_names))
    names = list(map(short, eigengenes.columns))
    room = max(legend_width(labels), 125)
    left, top, height = 62, 105, max(260, 60 + LINE * len(labels))
    width = max(min(WIDTH - left - room - 12, 45 * count), NARROWEST * count)
    sheet = Sheet(left + width + 12 + room, top + height + widest(names) + 14, ax)
    step = width / count

    places = np.zeros(1, int)
    if count > 1:
        products = np.nan_to_num(values).T @ np.nan_to_num(values)
        distances = np.sqrt((np.add.outer(*[products.diagonal()] * 2) - (products + products.T)).clip(0))
        places, x, heights = tree_lines(average_linkage(1 - distances))
        tallest = max(np.nanmax(heights), 1e-12)
        sheet.line(left + step * (x + 0.5), 45 - 40 * heights / tallest, color=INK, linewidth=0.6)
    logs = np.nan_to_num(-np.log10(pvalues.clip(1e-300)))
    ceiling = max(np.ceil(logs.max()), 2)
    for place, name in zip(places, names, strict=True):
        sheet.text(left + step * (place + 0.5), top + height + 5, name, rotation=90, ha="center", va="top")
    bars = [
        [(left + step * (place + side), top - 5 - 46 * rise / ceiling) for side, rise in corners]
        for place, log in zip(places, logs, strict=True)
        for corners in [((0.12, 0), (0.12, log), (0.88, log), (0.88, 0))]
    ]
    sheet.add(PolyCollection(bars, facecolors=GREEN, linewidths=0))
    sheet.line([left - 2] * 2, [top - 51, top - 5], color=INK, linewidth=0.7)
    for y, text in ((top - 51, f"{ceiling:.0f}"), (top - 8, "0")):
        sheet.text(left - 6, y, text, ha="right")
    sheet.text(left + width + 12, top - 28, "-log10 adjusted p")

    leading = np.nan_to_num(values[:, logs.argmax()])
    rows = np.lexsort((leading, classes))
    sheet.image((left, top, width, height), shades(values[np.ix_(rows, places.argsort())], REACH))
    edges = top + height * np.append(0, np.bincount(classes).cumsum()) / len(classes)
    bands = [{"color": colour(code), "linewidth": 9, "solid_capstyle": "butt"} for code in range(len(labels))]
    for code, band in enumerate(bands):
        sheet.line([left - 8] * 2, edges[code : code + 2], **band)
        sheet.line([left - 13, left + width], [edges[code]] * 2, color=INK, linewidth=0.6)
    sheet.text(left - 24, top + height / 2, "Samples", rotation=90, ha="center")
    sheet.legend(left + width + 12, top, dict(zip(labels, bands, strict=True)))
    ends = (f"-{REACH}", f"+{REACH}")
    sheet.scale(left + width + 12, top + LINE * len(labels) + 14, "Eigengene (SD)", ends, DIVERGING)
    return sheet


def labelled_heatmap(
    values: pd.DataFrame, marked: np.ndarray, *, reach: float, title: str, ax: Axes | None = None
) -> Sheet:
    """Every row and column is named, and a dot stands in each marked cell."""
    rows, columns = [short(name, 56) for name in values.index], list(map(short, values.columns))
    left, tall = widest(rows) + 12, 18
    step = np.clip((WIDTH - left - 125) / len(columns), NARROWEST, 36)
    width, height = step * len(columns), tall * len(rows)
    sheet = Sheet(left + width + 125, max(height + widest(columns) + 20, 55), ax)
    sheet.image((left, 6, width, height), shades(values.to_numpy(float), reach))
    for place, name in enumerate(rows):
        sheet.text(left - 5, 6 + tall * (place + 0.5), name, ha="right")
    for place, name in enumerate(columns):
        sheet.text(left + step * (place + 0.5), height + 11, name, rotation=90, ha="center", va="top")
    down, across = np.nonzero(marked)
    dots = {"marker": "o", "linestyle": "", "color": INK, "markeredgecolor": "white", "markeredgewidth": 0.6}
    sheet.line(left + step * (across + 0.5), 6 + tall * (down + 0.5), **dots)
    sheet.scale(left + width + 14, 4, title, (f"-{reach}", f"+{reach}"), DIVERGING)
    return sheet


def trait_heatmap(traits: pd.DataFrame, ax: Axes | None = None) -> Sheet:
    """From traits.tsv: the strongest rows, with a dot at an adjusted p-value under 0.05."""
    contrast = traits["contrast"].fillna("").astype(str).str.replace("^(?=.)", ", ", regex=True)
    rows = traits.assign(row=traits["cohort"] + ": " + traits["trait"] + contrast)
    best = rows.groupby("row", sort=False)["pvalue"].min()
    shown = best.index[best.rank(method="first") <= MOST_TRAITS]
    association, adjusted = (
        rows.pivot(index="row", columns="eigengene", values=name).reindex(
            shown, columns=rows["eigengene"].unique()
        )
        for name in ("association", "adjusted_pvalue")
    )
    return labelled_heatmap(association, adjusted.to_numpy() < 0.05, reach=1, title="Association", ax=ax)


def confusion_matrices(confusion: pd.DataFrame, ax: Axes | None = None) -> Sheet:
    """From one classifier's rows of confusion.tsv: a matrix for each cohort, shaded by the share of a row."""
    classes, calls = (confusion[name].unique() for name in ("truth", "predicted"))
    rows, columns = ([short(name, 20) for name in names] for names in (classes, calls))
    cohorts = confusion.groupby("cohort", sort=False)
    cell, tall, left = 54 if len(columns) < 4 else 36, 26, widest(rows) + 24
    upright = widest(columns) + 4 > cell
    width, height, foot = cell * len(columns), tall * len(rows), widest(columns) + 6 if upright else 14
    across = left + 20 + max(width, 1.15 * widest([short(name, 32) for name, _ in cohorts]))
    down, abreast = height + foot + 44, int(np.clip(WIDTH // across, 1, len(cohorts)))
    sheet = Sheet(across * abreast, down * -(-len(cohorts) // abreast), ax)
    square = np.array([(0, 0), (cell - 1, 0), (cell - 1, tall - 1), (0, tall - 1)])
    for number, (cohort, part) in enumerate(cohorts):
        x, y = left + across * (number % abreast), 20 + down * (number // abreast)
        table = part.pivot(index="truth", columns="predicted", values="n")
        counts = table.reindex(classes, columns=calls).fillna(0).to_numpy(int)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        corners = [(x + cell * column, y + tall * row) for row, column in np.ndindex(counts.shape)]
        fills = [to_rgba(colour(5), 0.07 + 0.85 * share) for share in shares.flat]
        sheet.add(PolyCollection([square + each for each in corners], facecolors=fills, linewidths=0))
        for corner, count in zip(corners, counts.flat, strict=True):
            if count or len(rows) < 8:
                sheet.text(corner[0] + cell / 2, corner[1] + tall / 2, str(count), ha="center")
        for row, label in enumerate(rows):
            sheet.text(x - 5, y + tall * (row + 0.5), label, ha="right")
        for column, label in enumerate(columns):
            place = (x + cell * (column + 0.5), y + height + 3)
            sheet.text(*place, label, ha="center", va="top", rotation=90 * upright)
        sheet.text(x, y - 10, short(cohort, 32), weight="bold")
        sheet.text(x - left + 8, y + height / 2, "Truth", ha="center", rotation=90)
        sheet.text(x + width / 2, y + height + foot + 10, "Call", ha="center")
    return sheet
