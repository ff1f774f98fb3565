"""Where the probabilities turn into calls, and which samples got none."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from eigenvote.platforms.causes import Cause
from eigenvote.report.blocks import Block, Figure, Heading, Table
from eigenvote.report.run import Run
from eigenvote.settings.schema import NETWORK
lazy from eigenvote.report.figures.performance import trade_off


def operating_points(run: Run) -> Iterator[Block]:
    if (table := run.tables["operating_points"]).empty:
        return
    point = run.model.operating_point
    rule = (
        point.describe(run.class_names)
        if point
        else "The most probable class is called; `calls` sets another rule."
    )
    yield Heading("The trade-off in the calls")
    yield Figure(
        "operating_points",
        "What each choice of calls gains and costs",
        f"{rule} The orange ring marks the rule in use. Each point is a choice, measured on the held-out "
        "training samples from which its threshold is set.",
        partial(trade_off, table),
        table,
        open_table=point is not None,
        shown=table.dropna(axis=1, how="all"),
    )
    if point and (rows := [_in_use(run, cohort) for cohort in run.unseen]):
        note = "These samples took no part in setting the threshold, so quote these figures."
        yield Table("The rule in use, on unseen samples", pd.DataFrame(rows), note)


def _in_use(run: Run, cohort: str) -> dict[str, object]:
    own, classes = run.metrics[cohort, NETWORK], run.tables["class_metrics"]
    row = {
        "cohort": cohort,
        "n": own["n"],
        "called": 1 - own["withheld"] / own["n"],
        "accuracy": own["accuracy"],
    }
    if len(run.class_names) == 2:
        recalls = classes[(classes["cohort"] == cohort) & (classes["classifier"] == NETWORK)].set_index(
            "class"
        )
        for name, title in zip(run.class_names[::-1], ("sensitivity", "specificity"), strict=True):
            row |= {title + end: recalls[f"recall{end}"].get(name) for end in ("", "_low", "_high")}
    return row


def withheld(run: Run) -> Iterator[Block]:
    table = run.tables["predictions"]
    causes = table[(table["classifier"] == run.model.main) & (table["withheld"] != "")]
    if len(causes):
        counts = causes.groupby(["cohort", "withheld"], sort=False).size().reset_index(name="n")
        counts["what_it_means"] = [Cause(cause).advice for cause in counts["withheld"]]
        yield Table("Samples without a call", counts, "Accuracy counts only the samples that were called.")
