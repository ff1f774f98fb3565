"""Each sample's call."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eigenvote.report.blocks import Block, Paragraph, Table
from eigenvote.report.run import Run
from eigenvote.report.sections.calls import withheld
from eigenvote.settings.schema import CROSS_VALIDATION, TRAIN


def predictions_section(run: Run) -> Iterator[Block]:
    main, two = run.model.main, len(run.class_names) == 2
    drivers = (
        " Drivers are the modules that moved a sample's log odds most; each is given with its leading genes."
        + " The call is the voters' majority, which can go against their mean probability."
        * (run.study.protocol == "paper")
    )
    yield Paragraph(
        f"The calls of {main}; predictions.tsv has every classifier's. The probability is that of "
        f"{run.class_names[1] if two else 'the called class'}. Choose “Only wrong” above a table to list the "
        "mistakes." + drivers * (run.model.network is not None)
    )
    yield from withheld(run)
    table = run.tables["predictions"].reset_index(drop=True)
    by_cohort = dict(iter(table[table["classifier"] == main].groupby("cohort")))
    order = (*run.tests, *run.left_out, CROSS_VALIDATION, TRAIN)
    for number, cohort in enumerate(name for name in order if name in by_cohort):
        for warning in run.scores[cohort].warnings():
            yield Paragraph(f"{cohort}: {warning}", warns=True)
        others = len(run.scores[cohort].predictions) - 1
        yield Table(
            f"Calls on {cohort}" + " (optimistic)" * (cohort == TRAIN),
            by_cohort[cohort],
            f"“Others agreeing” counts the other classifiers (of {others}) that agree." * bool(others),
            folded=number > 0,
            file="predictions.tsv",
            shown=_for_reading(run, cohort, by_cohort[cohort]),
            pick="result",
        )


def _for_reading(run: Run, cohort: str, rows: pd.DataFrame) -> pd.DataFrame:
    scores, by_class = run.scores[cohort], {f"probability_{name}": f"P({name})" for name in run.class_names}
    table = rows.drop(columns=["classifier", "cohort", "prior"], errors="ignore")
    table = table.rename(columns=by_class) if len(by_class) > 2 else table.drop(columns=list(by_class))
    table["unusual"] = np.where(table["unusual"], "unusual", "")
    calls = scores.predictions[run.model.main].calls
    result = np.select(
        [calls < 0, scores.truth < 0, calls == scores.truth], ["no call", "", "right"], "wrong"
    )
    table.insert(table.columns.get_loc("predicted") + 1, "result", result)
    if len(scores.predictions) > 1:
        agreeing = sum(each.calls == calls for each in scores.predictions.values()) - 1
        table.insert(
            table.columns.get_loc("coverage"), "others_agreeing", np.where(calls < 0, np.nan, agreeing)
        )
    if not run.has_signal:
        table = table.drop(columns="drivers", errors="ignore")
    return table.loc[:, (table.notna() & table.ne("")).any()]
