"""From what a user hands to a plot, to rows and axes."""

from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib import pyplot, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigenvote.errors import InputError, suggestion
from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN
from eigenvote.report.figures.sheet import Legend

# The user's own style holds, but a name with dollar signs is no formula.
names_as_text = rc_context({"text.parse_math": False})


def table_of(source: Any, name: str) -> pd.DataFrame:
    table = source if isinstance(source, pd.DataFrame) else getattr(source, name)
    if table.empty:
        raise InputError(f"There is nothing to draw: this run's {name} table has no rows.")
    return table


def unseen_rows(table: pd.DataFrame) -> pd.DataFrame:
    """The test cohorts and then the cross-validation. The training cohort only if there is nothing else."""
    rows = table[table["cohort"] != TRAIN]
    return rows.iloc[np.argsort(rows["cohort"] == CROSS_VALIDATION, kind="stable")] if len(rows) else table


def rows_with(table: pd.DataFrame, column: str, value: str | None) -> pd.DataFrame:
    """Those with this value, or else with the first."""
    value = value or table[column].iloc[0]
    check_choice(value, list(table[column].unique()), column)
    return table[table[column] == value]


def check_choice(value: str, choices: list[str], noun: str) -> None:
    if value not in choices:
        raise InputError(f"There is no {noun} '{value}' to draw. {suggestion(value, choices)}")


def new_axes(width: float, height: float) -> Axes:
    return pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()


def finished(ax: Axes, legend: Legend | None = None) -> Figure:
    if legend:
        ax.legend([Line2D([], [], **style) for style in legend.values()], list(legend), fontsize="small")
    return cast(Figure, ax.get_figure(root=True))
