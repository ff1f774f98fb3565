"""The report of a study that predicts a number."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from eigenvote.errors import listing
from eigenvote.genes.moderated import moderated_slopes
from eigenvote.report.blocks import Block, Figure
from eigenvote.report.outcomes.estimates import Measure, Reporting, judged_rows, with_directions
from eigenvote.report.outcomes.interface import Methods
from eigenvote.report.run import Run
from eigenvote.report.sections.first_screen import trained_on
from eigenvote.report.statements import Answer, Concern, Stat, figure_of
from eigenvote.settings.schema import TRAIN
lazy from eigenvote.report.figures import estimates as draw


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _lead(run: Run) -> str:
    values = run.scores[TRAIN].observed["value"]
    return trained_on(run, f"values from {_amount(values.min())} to {_amount(values.max())}")


def _stats(row: dict[str, float]) -> list[Stat]:
    return [
        figure_of("Correlation", row, "correlation", "{:.3f}"),
        figure_of("RMSE", row, "rmse", "{:,.0f}" if row["rmse"] >= 100 else "{:.3g}"),
        Stat("Always the mean", _amount(row["deviation"]), "RMSE", baseline=True),
    ]


def _concerns(run: Run) -> Iterator[Concern]:
    rows = {
        verdict.cohort: run.metrics[verdict.cohort, run.model.main]
        for verdict in run.summary.verdicts
        if verdict.answer is Answer.YES
    }
    if off := {name: row["bias"] for name, row in rows.items() if row["rmse"] > row["deviation"]}:
        yield Concern(
            "The error is larger than that of the cohort's own mean on "
            f"{listing(f'{name} (off by {bias:+.3g} on average)' for name, bias in off.items())}.",
            "The order carries over, but not the level: a cohort that is its own reference batch is taken to "
            "have the training mean.",
            "Read the correlation there, and check that the cohorts use one unit.",
            undermines=list(off),
        )


def _section(run: Run) -> Iterator[Block]:
    rows = judged_rows(run)[["cohort", "sample", "truth", "predicted"]]
    figures = {name: run.metrics[name, run.model.main] for name in rows["cohort"].unique()}
    notes = {
        name: f"r {row['correlation']:.2f}, RMSE {_amount(row['rmse'])}" for name, row in figures.items()
    }
    if notes:
        yield Figure(
            "predicted",
            f"The predictions of {run.model.main} against the true values",
            "Each point is a sample, and a perfect prediction lies on the dotted line. The less the genes "
            "tell, the closer predictions stay to the training mean."
            + " Those of the training samples are optimistic."
            * (TRAIN in notes),
            partial(draw.predicted_against_true, rows, notes),
            rows,
        )


def _associations(run: Run) -> pd.DataFrame:
    scores = run.scores[TRAIN]
    values = scores.observed["value"]
    centred = values - values.groupby(scores.observed["cohort"].to_numpy()).transform("mean")
    found = moderated_slopes(scores.eigengenes, centred.to_numpy())
    return with_directions(found, "rising with the outcome", "falling as the outcome rises")


def _methods(run: Run) -> Methods:
    return Methods(
        "A moderated t test of the slope (Smyth 2004)",
        [
            "A linear regression turned the score into the prediction.",
        ],
        ["Predictions were judged by Pearson's correlation and the root mean squared error."],
    )


CONTINUOUS = Reporting(
    question="Does {} predict the value of samples it has not seen?",
    note="Correlation (r) is 0 for guessing and 1 for a perfect line. RMSE is the typical error, in the "
    "label's own unit.",
    measures=(Measure("correlation", "r", chance=0), Measure("rmse", "RMSE", better=-1)),
    columns=("correlation", "rmse", "deviation", "bias", "within_interval"),
    estimates="95% of true values are meant to lie between `predicted_low` and `predicted_high`.",
    lead=_lead,
    stats=_stats,
    concerns=_concerns,
    methods=_methods,
).report(
    "Predicted and true",
    _section,
    _associations,
    association_test="a moderated t test of the slope",
    grouping="side of the median",
    weighting="ridge regression",
)
